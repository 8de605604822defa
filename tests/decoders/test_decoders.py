"""The batched networks against the plain, one-problem versions."""

import pytest
import torch
from helpers import DECODERS, ENCODERS, PROBLEMS, gradients, network, other_arities

from mile_nb import MileError
from mile_nb.course.examples import BAKER, batch_of, course_vocabulary, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.decoders.heads import RoutedLinear, head_table
from mile_nb.decoders.plain import first_step, plain_log_probability
from mile_nb.encoders.graph import cell_graph, comparison_graph
from mile_nb.interfaces import PAD, follow


def likelihoods(model, problems):
    gold = gold_of(model.decoder, problems)
    return model.decoder(model.encoder(batch_of(*problems)), gold).gather(2, gold[..., None]).sum((1, 2))


@pytest.mark.parametrize("extended", [False, True], ids=["default operators", "other arities"])
@pytest.mark.parametrize("attend", [False, True])
@pytest.mark.parametrize("decoder", DECODERS)
def test_batched_agrees_with_plain_in_values_and_gradients(decoder, attend, extended):
    operators, extra = other_arities(decoder)
    model = network(decoder=decoder, attend=attend, **({"operators": operators} if extended else {}))
    problems = PROBLEMS + extra * extended
    batched = likelihoods(model, problems)
    firsts = [first_step(model.decoder, model.encoder(batch_of(problem))) for problem in problems]
    targets = [model.decoder.to_actions(problem.formula) for problem in problems]
    plain = torch.stack([plain_log_probability(*pair) for pair in zip(firsts, targets, strict=True)])
    torch.testing.assert_close(batched, plain)
    expected = gradients(model, plain.sum())
    torch.testing.assert_close(gradients(model, batched.sum()), expected)
    assert all(gradient.any() for gradient in expected.values())


@pytest.mark.parametrize("decoder", DECODERS)
def test_teacher_forcing_agrees_with_stepping(decoder):
    operators, extra = other_arities(decoder)
    model = network(decoder=decoder, operators=operators, decoder_size=10)
    encoding, gold = model.encoder(batch_of(*PROBLEMS, *extra)), gold_of(model.decoder, PROBLEMS + extra)
    with torch.no_grad():
        torch.testing.assert_close(model.decoder(encoding, gold), follow(model.decoder, encoding, gold))


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("encoder", ENCODERS)
def test_padding_and_batch_order_change_nothing(encoder, decoder):
    model = network(encoder, decoder, sum_directions=encoder == "gru")
    alone = torch.cat([likelihoods(model, [problem]) for problem in PROBLEMS])
    torch.testing.assert_close(likelihoods(model, PROBLEMS), alone)
    torch.testing.assert_close(likelihoods(model, PROBLEMS[::-1]).flip(0), alone)


@pytest.mark.parametrize("decoder", DECODERS)
def test_padding_and_absent_numbers_get_no_probability(decoder):
    model = network(decoder=decoder)
    gold = gold_of(model.decoder, PROBLEMS)
    probabilities = model.decoder(model.encoder(batch_of(*PROBLEMS)), gold).exp()
    torch.testing.assert_close(probabilities.sum(-1), torch.ones_like(gold, dtype=torch.double))
    assert torch.equal(probabilities[..., PAD], (gold == PAD).double())
    assert not probabilities[1, :, model.decoder.actions.first_number + 1 :].any()  # one number, and no reference yet


@pytest.mark.parametrize("decoder", DECODERS)
def test_actions_round_trip_with_every_mutation(decoder):
    model = network(decoder=decoder).decoder
    for formula in (variant for problem in PROBLEMS for variant in problem.formula.mutations()):
        assert model.to_formula([*model.to_actions(formula), PAD], formula.numbers).to_prefix() == formula.to_prefix()


@pytest.mark.parametrize("decoders", [1, 2])
@pytest.mark.parametrize("decoder", DECODERS)
def test_a_training_step_never_reads_a_value_from_the_device(decoder, decoders):
    # A meta tensor has a shape and no values, so whatever would wait for a GPU fails here.
    model = network("graph", decoder, decoders=decoders, dropout=0.1, token_dropout=0.1).float().train().to("meta")
    batch = collate([prepare(problem, course_vocabulary()) for problem in PROBLEMS], "meta")
    model(batch, gold_of(model.decoder, PROBLEMS)).sum().backward()
    assert all(weight.grad.is_meta for weight in model.parameters())


@pytest.mark.parametrize("decoder", DECODERS)
def test_mixed_precision_gives_nearly_the_same_loss(decoder):
    model = network("graph", decoder, decoders=2, graph_cell="gru", significance=True).float()
    batch, gold = batch_of(*PROBLEMS), gold_of(model.decoder, PROBLEMS)
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None), torch.autocast("cpu", torch.bfloat16):
        mixed = model(batch, gold)
    torch.testing.assert_close(mixed, model(batch, gold), rtol=0.1, atol=0.1)


@pytest.mark.parametrize("bias", [True, False])
def test_both_ways_of_routing_agree(bias):
    layer, inputs, head = RoutedLinear(9, 5, 4, bias), torch.randn(40, 5), torch.randint(7, (40,))
    picked, by_sorting = layer.all_then_pick(inputs, head), layer.sort_then_apply(inputs, head)
    torch.testing.assert_close(by_sorting, picked)
    torch.testing.assert_close(gradients(layer, by_sorting.square().sum()), gradients(layer, picked.square().sum()))


def test_commutative_operators_share_their_head():
    assert head_table("+-*=").tolist() == [[0, 0], [1, 2], [3, 3], [4, -1]]


def test_a_shared_head_gives_its_two_operands_different_distributions():
    model = network()
    log_probs = model.decoder(model.encoder(batch_of(BAKER)), gold_of(model.decoder, [BAKER]))[0]
    assert not torch.allclose(log_probs[1].exp(), log_probs[2].exp())


def test_the_tree_decoder_refuses_three_operands():
    with pytest.raises(MileError, match="one or two operands"):
        network(decoder="tree", operators=other_arities("mile")[0])


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_the_encoder_equals_torchs_bidirectional_layers(cell):
    encoder, batch = network(cell).encoder, batch_of(BAKER)
    reference = {"lstm": torch.nn.LSTM, "gru": torch.nn.GRU}[cell](8, 6, 2, batch_first=True, bidirectional=True)
    weights = {
        name.replace("l0", f"l{depth}{suffix}"): weight
        for depth, layer in enumerate(encoder.layers)
        for suffix, direction in (("", layer.rightward), ("_reverse", layer.leftward))
        for name, weight in direction.state_dict().items()
    }
    reference.double().load_state_dict(weights)
    states, last = reference(encoder.embedding(batch))
    torch.testing.assert_close(encoder(batch).states, states)
    torch.testing.assert_close(encoder(batch).summary[0], (last[0] if cell == "lstm" else last)[2:].flatten())


def test_the_graphs_of_the_running_problem():
    batch = batch_of(BAKER, PROBLEMS[2])  # its numbers 6, 12 and 45 are tokens 3, 6 and 11 of 20
    assert comparison_graph(batch)[0].nonzero().tolist() == [[6, 3], [11, 3], [11, 6]]
    cells = cell_graph(batch)[0]
    assert cells[3].nonzero().flatten().tolist() == [0, 1, 2, 4, 5, 17, 18, 19]
    assert torch.equal(cells, cells.T) and not cells[20:].any()
