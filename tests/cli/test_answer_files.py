"""A file of answers never replaces another, and keeps its characters."""

import pytest

from mile_nb import MileError
from mile_nb.cli.answer_files import write_answers


def test_a_second_writer_of_one_name_is_refused_while_the_first_is_at_work(tmp_path):
    path = tmp_path / "out.jsonl"

    def slow_records():
        with pytest.raises(MileError, match="another command is writing"):
            write_answers(path, [{"answer": 2}])
        yield {"answer": 1}

    write_answers(path, slow_records())
    assert path.read_text() == '{"answer": 1}\n'
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_appears_in_the_meantime_is_kept(tmp_path):
    path = tmp_path / "out.jsonl"

    def slow_records():
        path.write_text("mine")
        yield {"answer": 1}

    with pytest.raises(MileError, match="exists"):
        write_answers(path, slow_records())
    assert path.read_text() == "mine"
    assert list(tmp_path.iterdir()) == [path]
