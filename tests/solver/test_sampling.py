"""`Solver.sample` draws from the model's own distribution, with any decoder."""

import math
from collections import Counter

import pytest
import torch

from mile_nb import Config, MileError, Solver, ensemble, train
from mile_nb.decoders.sampling import draw, pass_at_k

TEXT = "Ada sells 45 rolls from a batch of 72. Find the rest."
KINDS = {"mile": {}, "tree": {"decoder": "tree"}, "lstm": {"decoder": "lstm"}, "student": {"decoders": 2}}


@pytest.fixture(scope="module", params=KINDS)
def solver(request):
    sizes = {"layers": 1, "encoder_size": 32, "decoder_size": 32, "batch_size": 16}
    config = Config(preset="quick", epochs=1, limit=320, beam=1, **sizes, **KINDS[request.param])
    return train(config, progress=False)


def test_formulas_are_drawn_as_often_as_their_probability_says(solver):
    drawn = solver.sample(TEXT, 1500)
    assert len(drawn) == 1500
    assert {candidate.decoder for candidate in drawn} == set(range(solver.config.decoders))
    first = [candidate for candidate in drawn if candidate.decoder == 0]
    counts = Counter(candidate.formula for candidate in first)
    best = next(found for found in solver.solve(TEXT, beam=10).candidates if found.decoder == 0)
    assert counts[best.formula] / len(first) == pytest.approx(math.exp(best.log_probability), abs=0.04)
    own = next(candidate for candidate in first if candidate.formula == best.formula)
    assert own.log_probability == pytest.approx(best.log_probability, abs=1e-3)


def test_a_seed_decides_the_draws_and_touches_nothing_else(solver):
    state = torch.get_rng_state()
    assert solver.sample(TEXT, 20, seed=1) == solver.sample(TEXT, 20, seed=1) != solver.sample(TEXT, 20, seed=2)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("temperature", [0, 1e-300])
def test_the_coldest_draws_are_those_of_greedy_search(solver, temperature):
    greedy = {candidate.formula for candidate in solver.solve(TEXT, beam=1).candidates}
    assert {candidate.formula for candidate in solver.sample(TEXT, 20, temperature)} == greedy


@pytest.mark.parametrize("temperature", [5, 1e300])
def test_hot_draws_can_all_be_computed(solver, temperature):
    drawn = solver.sample(TEXT, 10, temperature)
    assert [candidate.value for candidate in drawn] == [candidate.formula.value() for candidate in drawn]
    assert len(drawn) == 10


def test_an_ensemble_draws_from_all_its_members():
    assert {candidate.decoder for candidate in ensemble(["en", "en-1"]).sample(TEXT, 30)} == {0, 1}


def test_bad_arguments_are_refused_by_name():
    solver = Solver.load("en")
    wrong = [{"n": 0}, {"n": 2.5}, {"temperature": -1}, {"temperature": math.nan}, {"seed": "a"}, {"seed": -1}]
    for arguments in wrong:
        with pytest.raises(MileError, match=f"^{next(iter(arguments))} cannot be"):
            solver.sample(TEXT, **{"n": 2} | arguments)
    with pytest.raises(MileError, match="no number"):
        solver.sample("How are you?", 2)


def test_a_temperature_flattens_the_distribution():
    log_probs = torch.tensor([0.8, 0.2, 0.0]).log().expand(20_000, 3)
    counts = draw(log_probs, 2.0, torch.Generator().manual_seed(0)).bincount(minlength=3)
    assert (counts / 20_000).tolist() == pytest.approx([2 / 3, 1 / 3, 0], abs=0.01)


def test_pass_at_k_is_the_chance_of_a_right_draw():
    assert [pass_at_k(4, 1, k) for k in (1, 2, 4)] == [0.25, 0.5, 1]
    assert pass_at_k(4, 0, 4) == 0


def test_a_model_without_times_of_day_draws_from_the_numbers_that_it_solves_with():
    text = "A film starts at 7:40 and ends at 9:15. How many minutes long is it?"
    older = Solver.load("en-1")
    assert older.sample(text, 5)[0].formula.numbers == older.solve(text).formula.numbers == (7, 40, 9, 15)
