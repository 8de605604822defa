"""The measurements that tests/inputs/released pins. Each uses only names of the release."""

import hashlib
from random import Random

from helpers import tiny

from mile_nb import load_dataset
from mile_nb.course.examples import practice_problems
from mile_nb.data.batches import prepare
from mile_nb.formulas.values import CONSTANTS
from mile_nb.student.distillation import Teacher
from mile_nb.training.initialisation import new_solver
from mile_nb.training.loop import Trainer

RUNS = {
    "mile": {"decoder": "mile", "token_dropout": 0.1, "smoothing": 0.05},
    "mile, all mutations": {"decoder": "mile", "mutation": "all", "cues": ("echo", "size")},
    "mile, regrouped": {"decoder": "mile", "mutation": "regroup", "encoder": "graph"},
    "tree": {"decoder": "tree", "encoder": "gru", "sum_directions": True},
    "sequence": {"decoder": "lstm", "schedule": "halving"},
    "student": {"decoder": "tree", "decoders": 2, "significance": True},
    "student of mile": {"decoder": "mile", "decoders": 3, "mask_mode": "dynamic"},
}


def losses(settings):
    """The losses of eight seeded steps."""
    problems = Random(0).sample(practice_problems(), 96)
    solver = new_solver(tiny(**settings), problems, CONSTANTS)
    if solver.config.decoders > 1:
        teacher = new_solver(tiny(decoder=settings["decoder"], seed=1), problems, CONSTANTS)
        solver.network.teacher = Teacher(teacher.network, teacher.vocabulary)
    examples = [prepare(problem, solver.vocabulary) for problem in problems]
    trainer = Trainer(solver, 8)
    return [trainer.step(examples[start : start + 12]).item() for start in range(0, 96, 12)]


def digest(name, fold=None):
    """A hash of every id, text, formula and answer of a data set, in order."""
    data = load_dataset(name, fold)
    hashed = hashlib.sha256(ascii(data.constants).encode())
    for part in (data.train, data.valid, data.test):
        for problem in part:
            terms = problem.formula.terms if problem.formula else None
            hashed.update(ascii((problem.id, problem.text, terms, problem.answer, bool(problem.defect))).encode())
        hashed.update(b"|")
    return hashed.hexdigest()[:16]
