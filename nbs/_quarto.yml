project:
  type: website
  output-dir: _docs
  render:  # of the assignments only their index: the others hold the solutions
    - index.ipynb
    - playground.ipynb
    - lessons/*.ipynb
    - experiments/*.ipynb
    - reference/*.ipynb
    - toolkit/**/*.ipynb
    - assignments/index.ipynb
    - slides/meeting.qmd

format:
  html:
    theme: default
    code-overflow: wrap
    css: styles.css
    toc: true
    html-math-method: mathml
    include-after-body: search_order.html

website:
  title: mile_nb
  page-navigation: true
  search: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - text: Start here
        href: index.ipynb
      - playground.ipynb
      - section: Lessons
        contents: lessons/*.ipynb
      - text: Assignments
        href: assignments/index.ipynb
      - text: Slides
        href: slides/meeting.qmd
      - section: Experiments
        contents: experiments/*.ipynb
      - section: Reference
        contents: reference/*.ipynb
