project:
  type: website
  output-dir: _docs

format:
  html:
    theme: default
    code-overflow: wrap
    css: styles.css
    toc: true
    html-math-method: mathml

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
      - section: Experiments
        contents: experiments/*.ipynb
      - section: Reference
        contents: reference/*.ipynb
