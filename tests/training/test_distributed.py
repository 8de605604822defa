import os
import socket
import subprocess
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file

from mile_nb import Solver
from mile_nb.scoring.results import read_result


def launch(folder, count):
    folder.mkdir()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    shared = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    if count > 1:  # what a launcher such as torchrun sets
        shared |= {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
        shared["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    ranks = [{"RANK": str(rank), "LOCAL_RANK": str(rank)} if count > 1 else {} for rank in range(count)]
    command = [sys.executable, Path(__file__).parents[1] / "support/one_step.py", folder]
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
