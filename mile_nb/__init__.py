"""Neural solvers of math word problems.

This file is written by hand. It imports each public name on first use, so that `import mile_nb` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .datasets.loading import load_dataset
    from .data.numbers import find_numbers
    from .data.problems import Problem
    from .readers.reading import read_problems
    from .data.splits import Dataset
    from .errors import MileError
    from .formulas.formula import Formula
    from .formulas.operators import register_operator
    from .interfaces import Decoder, Encoder, Encoding
    from .solution import Solution
    from .solver import Solver, ensemble, solve
    from .model.building import register_decoder, register_encoder
    from .model.config import Config
    from .model.losses import register_loss
    from .scoring.answers import score
    from .scoring.pairing import compare
    from .scoring.evaluation import evaluate
    from .training.runs import train

__version__ = "0.1.0"  # as in settings.ini

_HOMES = {
    "datasets.loading": ("load_dataset",),
    "data.numbers": ("find_numbers",),
    "data.problems": ("Problem",),
    "readers.reading": ("read_problems",),
    "data.splits": ("Dataset",),
    "errors": ("MileError",),
    "formulas.formula": ("Formula",),
    "formulas.operators": ("register_operator",),
    "interfaces": ("Decoder", "Encoder", "Encoding"),
    "solution": ("Solution",),
    "solver": ("Solver", "ensemble", "solve"),
    "model.building": ("register_decoder", "register_encoder"),
    "model.config": ("Config",),
    "model.losses": ("register_loss",),
    "scoring.answers": ("score",),
    "scoring.pairing": ("compare",),
    "scoring.evaluation": ("evaluate",),
    "training.runs": ("train",),
}

__all__ = [
    "Config", "Dataset", "Decoder", "Encoder", "Encoding", "Formula", "MileError", "Problem", "Solution", "Solver",
    "compare", "ensemble", "evaluate", "find_numbers", "load_dataset", "read_problems", "register_decoder",
    "register_encoder", "register_loss", "register_operator", "score", "solve", "train",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
