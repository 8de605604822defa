import json
from pathlib import Path

import torch

from mile_nb import Config, Problem, register_operator
from mile_nb.course.examples import BAKER, CLUB, course_vocabulary
from mile_nb.formulas.operators import DEFAULT_OPERATORS
from mile_nb.formulas.values import CONSTANTS
from mile_nb.model.building import build_network

INPUTS = Path(__file__).parents[1] / "inputs"
DECODERS = ["mile", "tree", "lstm"]
ENCODERS = ["lstm", "gru", "graph"]
PROBLEMS = [
    BAKER,
    Problem.from_text("Ada has 9 rolls.", "9"),
    CLUB,
    Problem.from_text("A tray of 7 by 7 and 3 more, and 5 lost.", "100-(7*7+3)/(5-2^2)"),
    Problem.from_text("Half of 8?", "8/2"),
]


def tiny(encoder="lstm", decoder="mile", **settings):
    sizes = {"embedding_size": 8, "encoder_size": 12, "decoder_size": 12, "memory_size": 6, "epochs": 1}
    return Config("starter", encoder, decoder, "quick", **(sizes | {"dropout": 0.0, "token_dropout": 0.0} | settings))


def network(encoder="lstm", decoder="mile", **settings):
    """An untrained network in double precision, its weights large enough for every part to matter."""
    made = build_network(tiny(encoder, decoder, **settings), course_vocabulary(), CONSTANTS).double().eval()
    with torch.no_grad():
        for weight in made.parameters():
            weight.normal_(std=0.4)
    return made


def other_arities(decoder):
    """Registers operators of one and three operands, and gives the symbols and problems that use them."""
    register_operator("neg", 1, lambda value: -value)
    register_operator("mid", 3, lambda *values: sorted(values)[1], commutative=True)
    equations = ["neg(6*neg(12))-neg(45)"] + ["mid(6,12+1,45)*2"] * (decoder != "tree")
    symbols = (*DEFAULT_OPERATORS, "neg") + ("mid",) * (decoder != "tree")
    return symbols, [Problem.from_text(BAKER.text, equation) for equation in equations]


def flip_a_byte(content):
    """A file of tensors in which one value has changed in its lowest bit."""
    return content[:-8] + bytes([content[-8] ^ 1]) + content[-7:]


def gradients(model, loss):
    model.zero_grad()
    loss.backward()
    return {name: torch.zeros_like(w) if w.grad is None else w.grad.clone() for name, w in model.named_parameters()}


def json_cases(name):
    """The objects of a JSON Lines file among the inputs."""
    return [json.loads(line) for line in (INPUTS / name).read_text("utf-8").splitlines()]
