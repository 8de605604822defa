from dataclasses import replace
from itertools import product

import pytest
import torch
from helpers import DECODERS, PROBLEMS, network, other_arities

from mile_nb import Formula, Problem
from mile_nb.course.examples import BAKER, batch_of, train_briefly
from mile_nb.data.batches import pad
from mile_nb.decoders.search import beam_search, greedy_search, search
from mile_nb.formulas.terms import Constant, Num, Ref, Term
from mile_nb.formulas.values import CONSTANTS
from mile_nb.interfaces import PAD

pytestmark = pytest.mark.parametrize("decoder", DECODERS)


def limited(model, **changes):
    model.decoder.actions = replace(model.decoder.actions, **changes)
    return model


def without_pad(actions):
    return [action for action in actions if action != PAD]


def one_by_one(decoder, encoding, width):
    """A beam for one problem in which every hypothesis has a state of its own."""
    beam = [(0.0, [], decoder.start(encoding))]
    while not all(state.done for _, _, state in beam):
        options = [(total, actions, state) for total, actions, state in beam if state.done]
        for total, actions, state in beam:
            if not state.done:
                scores = enumerate(decoder.score(state)[0].tolist())
                options += [
                    (total + score, [*actions, action], state) for action, score in scores if score > -torch.inf
                ]
        options.sort(key=lambda option: -option[0])
        beam = []
        for total, actions, state in options[:width]:
            beam.append((total, actions, state if state.done else decoder.advance(state, torch.tensor(actions[-1:]))))
    return [(total, actions) for total, actions, _ in beam]


def test_a_beam_of_one_is_greedy(decoder):
    model = network(decoder=decoder).float()
    encoding = model.encoder(batch_of(*PROBLEMS))
    torch.testing.assert_close(beam_search(model.decoder, encoding, 1), greedy_search(model.decoder, encoding))


@pytest.mark.parametrize("seed", range(3))
@torch.no_grad()
def test_the_batched_beam_equals_the_plain_one(decoder, seed):
    torch.manual_seed(seed)
    model = limited(network(decoder=decoder, operators=other_arities(decoder)[0]), max_terms=5)
    encoding = model.encoder(batch_of(*PROBLEMS))
    actions, totals = beam_search(model.decoder, encoding, 12)
    for row, problem in enumerate(PROBLEMS):
        plain = one_by_one(model.decoder, model.encoder(batch_of(problem)), 12)
        assert list(map(without_pad, actions[row].tolist())) == [without_pad(sequence) for _, sequence in plain]
        assert totals[row].tolist() == pytest.approx([total for total, _ in plain])


@torch.no_grad()
def test_a_wide_beam_equals_exhaustive_search(decoder):
    model, problem = limited(network(decoder=decoder, operators=("+", "-")), max_terms=2), PROBLEMS[4]
    leaves = [*map(Constant, CONSTANTS), Num(0)]
    firsts = [Term(symbol, (a, b)) for symbol, a, b in product("+-", leaves, leaves)]
    seconds = [Term(symbol, (a, b)) for symbol, a, b in product("+-", [*leaves, Ref(0)], [*leaves, Ref(0)])]
    shapes = [(first,) for first in firsts] + list(product(firsts, seconds))
    if decoder != "mile":  # trees of at most two operators, and bare numbers
        shapes = [terms for terms in shapes if terms[-1].operands.count(Ref(0)) == len(terms) - 1]
        shapes += [(Term("=", (leaf,)),) for leaf in leaves]
    gold = pad([model.decoder.to_actions(Formula(terms, problem.formula.numbers)) for terms in shapes])
    scores = model.decoder(model.encoder(batch_of(*[problem] * len(gold))), gold).gather(2, gold[..., None]).sum((1, 2))
    assert scores.exp().sum() == pytest.approx(1)  # so nothing was left out

    actions, totals = beam_search(model.decoder, model.encoder(batch_of(problem)), len(gold) + 9)
    torch.testing.assert_close(totals[0][totals[0].isfinite()], scores.sort(descending=True).values)
    assert without_pad(actions[0, 0].tolist()) == without_pad(gold[scores.argmax()].tolist())


def test_even_an_untrained_decoder_writes_only_whole_formulas(decoder):
    model = limited(network(decoder=decoder), max_terms=4)
    actions, _ = beam_search(model.decoder, model.encoder(batch_of(BAKER)), 200)
    for sequence in actions[0].tolist():
        formula = model.decoder.to_formula(sequence, BAKER.formula.numbers)
        assert len(formula.terms) <= 4 and without_pad(model.decoder.to_actions(formula)) == without_pad(sequence)


def test_a_formula_that_cannot_be_computed_never_wins(decoder):
    model = network(decoder=decoder).float().train()
    train_briefly(model.encoder, model.decoder, 60, [Problem.from_text("Share 8 among 4.", "8/4")])
    problems = [Problem.from_text("Share 8 among 4."), Problem.from_text("Share 8 among 0.")]
    encoding = model.encoder(batch_of(*problems))
    fine, by_zero = search(model.decoder, encoding, problems, 5)
    assert fine[0].formula.to_infix() == "8 / 4"
    assert by_zero and by_zero[0].log_probability < fine[0].log_probability
    assert all(candidate.formula.value() == candidate.value for candidate in by_zero)
    assert search(model.decoder, encoding, problems, 1)[1] == []


@pytest.mark.parametrize("width", [1, 3])
def test_a_network_that_gives_nan_ends_without_candidates(decoder, width):
    model = network(decoder=decoder)
    with torch.no_grad():
        for weight in model.encoder.parameters():
            weight.fill_(torch.nan)
    assert model.search(batch_of(*PROBLEMS), width) == [[]] * len(PROBLEMS)
