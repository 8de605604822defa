"""Neural solvers of math word problems.

This file is written by hand. It imports each public name on first use, so that `import mile_nb` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .data.datasets import load_dataset
    from .data.numbers import find_numbers
    from .data.problems import Problem
    from .data.readers import read_problems
    from .data.splits import Dataset
    from .errors import MileError
    from .formulas.formula import Formula, register_operator
    from .interfaces import Decoder, Encoder, Encoding
    from .solution import Solution
    from .solver import Solver, solve
    from .training.assembly import register_decoder, register_encoder
    from .training.config import Config
    from .training.evaluation import evaluate
    from .training.loop import train

_HOMES = {
    "data.datasets": ("load_dataset",),
    "data.numbers": ("find_numbers",),
    "data.problems": ("Problem",),
    "data.readers": ("read_problems",),
    "data.splits": ("Dataset",),
    "errors": ("MileError",),
    "formulas.formula": ("Formula", "register_operator"),
    "interfaces": ("Decoder", "Encoder", "Encoding"),
    "solution": ("Solution",),
    "solver": ("Solver", "solve"),
    "training.assembly": ("register_decoder", "register_encoder"),
    "training.config": ("Config",),
    "training.evaluation": ("evaluate",),
    "training.loop": ("train",),
}

__all__ = [
    "Config", "Dataset", "Decoder", "Encoder", "Encoding", "Formula", "MileError", "Problem", "Solution", "Solver",
    "evaluate", "find_numbers", "load_dataset", "read_problems", "register_decoder", "register_encoder",
    "register_operator", "solve", "train",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
