"""Several processes train as one does, and resume together."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file

from mile_nb import Solver
from mile_nb.scoring.results import read_result


def launch(folder, count, program="one_step.py"):
    folder.mkdir()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    shared = os.environ | {"CUDA_VISIBLE_DEVICES": "", "MILE_DEVICE": "cpu", "OMP_NUM_THREADS": "1"}
    if count > 1:  # what a launcher such as torchrun sets
        shared |= {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
        shared["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    ranks = [{"RANK": str(rank), "LOCAL_RANK": str(rank)} if count > 1 else {} for rank in range(count)]
    command = [sys.executable, Path(__file__).parents[1] / "support" / program, folder]
    processes = [subprocess.Popen(command, env=shared | rank) for rank in ranks]
    try:
        assert [process.wait(240) for process in processes] == [0] * count
    finally:
        for process in processes:
            process.kill()


def test_two_processes_make_the_same_update_as_one(tmp_path):
    launch(tmp_path / "one", 1)
    launch(tmp_path / "two", 2)
    alone = load_file(tmp_path / "one/0.safetensors")
    for rank in range(2):
        torch.testing.assert_close(load_file(tmp_path / f"two/{rank}.safetensors"), alone)
    assert read_result(tmp_path / "two/run/result.json")["hardware"]["processes"] == 2
    whole_runs = [Solver.load(tmp_path / name / "run").network.state_dict() for name in ("one", "two")]
    torch.testing.assert_close(*whole_runs, atol=1e-4, rtol=1e-3)


def test_two_processes_resume_exactly_and_refuse_to_without_a_shared_disk(tmp_path):
    folder = tmp_path / "two"
    launch(folder, 2, "resumed_run.py")
    unbroken = load_file(folder / "unbroken/weights.safetensors")
    torch.testing.assert_close(load_file(folder / "resumed/weights.safetensors"), unbroken, atol=0, rtol=0)
    assert all("shared disk" in (folder / f"refusal{rank}.txt").read_text() for rank in range(2))
