"""The signs of a wrong answer are read off a solution, and a calibration can weigh them."""

from random import Random

import pytest

from mile_nb import Solver, ensemble
from mile_nb.data.problems import Problem
from mile_nb.data.splits import wording
from mile_nb.datasets.storybook.non_problems import non_problems
from mile_nb.decoders.search import Candidate
from mile_nb.errors import DataError
from mile_nb.ranking.calibration import Calibration, fit_calibration
from mile_nb.solution import Solution
from mile_nb.training.confidence import calibrate_with_signs

POEM = "Write me a poem about 3 cats and 4 dogs"


def signs_raised(text, equation):
    problem = Problem.from_text(text, equation)
    signs = Solution(problem, (Candidate(problem.formula, problem.answer, 0.0),)).signs
    return {name for name, value in signs.items() if value} - {"short text"}


@pytest.mark.parametrize(
    ("text", "equation", "expected"),
    [
        ("Ada has 3 cats and 4 dogs. How many pets has she?", "3+4", set()),
        ("小禾有3只猫和4只狗，一共有几只？", "3+4", set()),
        ("小禾有3只猫和4只狗，一共有（ ）只。", "3+4", set()),
        (POEM, "3+4", {"no question"}),
        ("How do I feed 3 cats and 4 dogs?", "3+4", {"no question"}),
        ("Ada has 3 cats and 4 dogs. How much does a cat cost?", "3+4", {"missing fact"}),
        ("Ada has 3 cats and 4 dogs. How many pets? How many more dogs?", "3+4", {"several questions"}),
        ("Ada, 9, has 3 cats and 4 dogs. How many pets?", "3+4", {"unused numbers"}),
        ("Ada has 3 cats and 4 dogs. How many pets?", "3-4", {"answer not positive"}),
        ("Ada has 3 cats and 4 dogs. How many pets?", "3/4", {"fraction from whole numbers"}),
        ("Ada has 3 cats, 4 dogs and 5 mice. How many pets?", "3+4+5", {"terms"}),
        ("It is a fine day. " * 8 + "Ada has 3 cats and 4 dogs. How many pets?", "3+4", {"long text"}),
    ],
)
def test_each_sign_is_raised_by_its_cause_alone(text, equation, expected):
    assert signs_raised(text, equation) == expected


def test_only_another_answer_is_a_runner_up():
    problems = [Problem.from_text("Ada has 3 cats and 4 dogs.", equation) for equation in ("3+4", "4+3", "3*4")]
    first, same, other = [Candidate(each.formula, each.answer, log_probability=-2.0) for each in problems]
    assert Solution(problems[0], (first, same)).signs["runner-up"] == 0
    assert Solution(problems[0], (first, same, other)).signs["runner-up"] > 4


def test_a_signs_weight_is_recovered():
    rng = Random(0)
    truth = Calibration(1.0, 0.5, {"telling": -2.0, "idle": 0.0})
    said = [rng.random() for _ in range(4000)]
    signs = [{"telling": rng.random(), "idle": rng.random()} for _ in said]
    right = [rng.random() < truth(*answer) for answer in zip(said, signs, strict=True)]
    assert fit_calibration(said, right, signs).sign_weights == pytest.approx(truth.sign_weights, abs=0.3)


@pytest.mark.parametrize("pooled", [False, True], ids=["one model", "an ensemble"])
def test_a_solver_learns_to_doubt_what_is_no_problem_and_keeps_that_when_saved(trained, starter, tmp_path, pooled):
    solver = ensemble([trained, trained]) if pooled else Solver.load(trained)
    calibration = calibrate_with_signs(solver, [*starter.valid[:60], *non_problems("en", "valid", copies=2)])
    assert calibration.sign_weights["no question"] < -1
    poem = solver.solve(POEM)
    assert poem.signs["unknown words"] > 0
    assert poem.confidence < 0.2
    solver.save(tmp_path / "saved")
    assert Solver.load(tmp_path / "saved").solve(POEM).confidence == pytest.approx(poem.confidence)


def test_too_few_problems_are_refused_and_the_calibration_stays(trained, starter):
    solver = Solver.load(trained)
    before = solver.calibration
    with pytest.raises(DataError, match="calibration needs 50"):
        calibrate_with_signs(solver, starter.valid[:5])
    assert solver.calibration is before


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_non_problems_have_numbers_and_no_answers_and_their_parts_share_no_wording(language):
    valid = non_problems(language, "valid")
    test = non_problems(language, "test")
    assert all(problem.numbers and problem.answer is None for problem in valid + test)
    assert not set(map(wording, valid)) & set(map(wording, test))
