"""Progress stays out of the results in a terminal, and out of the red box in a notebook."""

from course_notebooks import outputs_of
from forked_kernels import execute
from nbformat.v4 import new_code_cell, new_notebook

from mile_nb.progress import say


def test_news_goes_to_standard_error(capsys):
    say("epoch 1")
    assert capsys.readouterr() == ("", "epoch 1\n")


def test_in_a_notebook_news_goes_to_standard_output(tmp_path):
    notebook = new_notebook(cells=[new_code_cell("from mile_nb.progress import say\nsay('epoch 1')")])
    execute(notebook, tmp_path)
    assert {output.name for output in outputs_of(notebook)} == {"stdout"}
