"""The GPU check runs anywhere, says where it ran, and fails when something is wrong."""

import pytest
import torch

from mile_nb.bench import gpu_check

CPU = torch.device("cpu")


def test_it_passes_on_a_cpu_and_says_that_no_gpu_was_used(capsys):
    assert gpu_check.check_device(CPU)
    report = capsys.readouterr().out
    assert "NO GPU" in report and "32 of 32" in report
    assert "best" in report and "trained layer" in report
    assert all(word in report for word in ("MILE", "tree", "sequence", "student", "bf16", "fp16", "problems/s", "MB"))


def test_a_device_that_spoils_values_fails_it(capsys, monkeypatch):
    def faulty_copy(value, device):
        if isinstance(value, torch.nn.Module):
            for weight in value.parameters():
                weight.data *= 1.5
        return value

    monkeypatch.setattr(gpu_check, "to_device", faulty_copy)
    monkeypatch.setattr(gpu_check, "_short_run", lambda *arguments, **options: "left out")
    assert not gpu_check.check_device(CPU)
    assert capsys.readouterr().out.count("FAILED  gradients: AssertionError") == 8


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_it_passes_on_a_gpu():
    assert gpu_check.check_device(torch.device("cuda"))
