"""The public English sets keep their given folds, and their test problems stay out of training."""

import pytest

from mile_nb import load_dataset
from mile_nb.data.splits import wording
from mile_nb.datasets.storybook.telling import tell


@pytest.mark.parametrize(("name", "size"), [("mawps-cv", 1920), ("asdiv-a", 1217)])
def test_a_given_fold_holds_every_problem_and_tests_its_own(public_data, name, size):
    data = load_dataset(name, 3)
    ids = {problem.id for problem in (*data.train, *data.valid, *data.test)}
    assert len(ids) == size
    assert len(data.skipped()) < 0.02 * size
    assert all("-3-" in problem.id for problem in data.test)


def test_svamp_is_only_ever_a_test(public_data, monkeypatch):
    monkeypatch.setattr("mile_nb.datasets.mixes.english.tell", lambda questions, count, rng: tell(questions, 300, rng))
    data = load_dataset("english")
    assert len(data.test) == 1000
    assert all(problem.answer is not None for problem in data.test)
    assert not any("chal" in problem.id for problem in (*data.train, *data.valid))
    assert not {problem.text for problem in data.test} & {problem.text for problem in data.train}
    assert not set(map(wording, data.valid)) & set(map(wording, data.train))
