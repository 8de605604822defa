"""Run by test_distributed.py, alone and as two processes: saves the gradients and weights after each step."""

import atexit
import os
import sys

import torch
from helpers import tiny
from safetensors.torch import save_file

from mile_nb import Dataset, train
from mile_nb.course.examples import practice_problems
from mile_nb.data.batches import prepare
from mile_nb.formulas.values import CONSTANTS
from mile_nb.training.initialisation import new_solver
from mile_nb.training.loop import Trainer


def record(folder):
    tensors, problems = {}, practice_problems()[:30]
    for decoder in ("mile", "tree", "lstm"):
        solver = new_solver(tiny(decoder=decoder, mutation="sample"), problems, CONSTANTS)
        solver.network.double()
        trainer, examples = Trainer(solver, 10), [prepare(problem, solver.vocabulary) for problem in problems]
        for size in (15, 1):  # an uneven split, and then a process with nothing to do
            trainer.step(examples[:size])
            for name, weight in solver.network.named_parameters():
                tensors[f"{decoder} {size} {name}"] = weight.detach().clone()
                tensors[f"{decoder} {size} {name} gradient"] = (
                    0 * weight.detach() if weight.grad is None else weight.grad.clone()
                )
    save_file(tensors, f"{folder}/{trainer.accelerator.process_index}.safetensors")
    train(tiny(batch_size=8), f"{folder}/run", data=Dataset("few", problems, problems[:4], []), progress=False)


def check_group_has_ended():
    if torch.distributed.is_initialized():
        os._exit(1)


if __name__ == "__main__":
    atexit.register(check_group_has_ended)  # registered first, so it runs last
    record(sys.argv[1])
