"""Run by test_distributed.py as two processes: an unbroken run, a resumed one, and one without a shared disk."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from helpers import tiny

from mile_nb import Dataset, MileError, train
from mile_nb.course.examples import practice_problems
from mile_nb.training import loop
from mile_nb.training.checkpoints import save_checkpoint
from mile_nb.training.processes import make_accelerator

CONFIG = tiny(epochs=3, batch_size=8, dropout=0.2, token_dropout=0.1)
DATA = Dataset("few", practice_problems()[:24], practice_problems()[24:28], [])


def save_and_stop(*arguments):
    save_checkpoint(*arguments)
    raise KeyboardInterrupt


def main(folder):
    rank = os.environ["RANK"]
    train(CONFIG, folder / "unbroken", data=DATA, progress=False)
    with patch.object(loop, "save_checkpoint", save_and_stop), suppress(KeyboardInterrupt):
        train(CONFIG, folder / "resumed", data=DATA, progress=False)
    if rank == "0":
        shutil.copytree(folder / "resumed", folder / "disk0")
    make_accelerator().wait_for_everyone()
    train(CONFIG, folder / "resumed", data=DATA, progress=False)
    try:
        train(CONFIG, folder / f"disk{rank}", data=DATA, progress=False)
    except MileError as error:
        (folder / f"refusal{rank}.txt").write_text(str(error))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
