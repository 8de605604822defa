"""The choice of a device, and what is copied to it. No test here needs a GPU."""

import re
from pathlib import Path

import pytest
import torch
from helpers import DECODERS, PROBLEMS, network
from torch.distributed.utils import _to_kwargs

import mile_nb
from mile_nb import MileError
from mile_nb.course.examples import course_vocabulary, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.devices import choose_device, choose_precision, to_device
from mile_nb.student.distillation import Teacher
from mile_nb.student.soft_labels import SavedLabels
from mile_nb.training.processes import OnHost

CUDA = torch.device("cuda")


@pytest.fixture
def pretend(monkeypatch):
    """Makes PyTorch report the GPUs that a test asks for."""

    def gpus(cuda=False, mps=False, bf16=False):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: bf16)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)

    monkeypatch.delenv("MILE_DEVICE", raising=False)
    return gpus


def test_cuda_is_taken_unasked_and_apples_gpu_is_not(pretend):
    pretend(cuda=True)
    assert choose_device() == CUDA
    pretend(mps=True)
    assert [choose_device().type, choose_device("mps").type] == ["cpu", "mps"]


@pytest.mark.parametrize(("name", "value"), [("MILE_DEVICE", "cpu"), ("ACCELERATE_USE_CPU", "True")])
def test_the_environment_can_keep_a_run_off_the_gpu(pretend, monkeypatch, name, value):
    pretend(cuda=True)
    monkeypatch.setenv(name, value)
    assert choose_device().type == "cpu"


def test_an_unknown_device_is_named(monkeypatch):
    monkeypatch.setenv("MILE_DEVICE", "gpu")
    with pytest.raises(MileError, match=r"'gpu'.*cuda"):
        choose_device()


def test_an_older_gpu_gets_fp16_and_a_cpu_fp32(pretend):
    pretend(cuda=True, bf16=True)
    assert [choose_precision(CUDA), choose_precision(torch.device("cpu"))] == ["bf16", "fp32"]
    pretend(cuda=True)
    assert choose_precision(CUDA) == "fp16"
    with pytest.raises(MileError, match="no bf16"):
        choose_precision(CUDA, "bf16")


class Spy:
    def to(self, **options):
        return options


def test_only_a_copy_to_cuda_is_asynchronous():
    flags = {name: to_device(Spy(), name)["non_blocking"] for name in ("cuda:1", "mps", "cpu")}
    assert flags == {"cuda:1": True, "mps": False, "cpu": False}


def test_every_copy_between_devices_is_made_in_one_module():
    copies = re.compile(r"non_blocking|\.(cpu|cuda)\(\)|\.to\([^)]*(device|\"cpu\")")
    modules = Path(mile_nb.__file__).parent.rglob("*.py")
    assert [path.name for path in modules if copies.search(path.read_text("utf-8"))] == ["devices.py"]


class OnDevice(torch.Tensor):
    """A tensor on the meta device, whose values can be had only by a copy to the host. Those copies are counted."""

    @classmethod
    def of(cls, values):
        tensor = values.to("meta").as_subclass(cls)
        tensor.on_host = values
        tensor.waits = 0
        return tensor

    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        if function is torch.Tensor.to and args[1:2] == ("cpu",):
            args[0].waits += 1
            return args[0].on_host
        with torch._C.DisableTorchFunctionSubclass():
            return function(*args, **kwargs or {})


@pytest.mark.parametrize("kind", ["plain", "student", "student with saved labels"])
@pytest.mark.parametrize("decoder", DECODERS)
def test_gold_actions_that_arrive_on_the_device_cost_at_most_one_wait(decoder, kind):
    model = network(decoder=decoder, decoders=1 if kind == "plain" else 2).float().train().to("meta")
    if kind == "student":
        model.teacher = Teacher(network(decoder=decoder).float().to("meta"), course_vocabulary())
    elif kind != "plain":
        model.teacher = SavedLabels(Teacher(network(decoder=decoder).float(), course_vocabulary()), PROBLEMS)
    batch = collate([prepare(problem, course_vocabulary()) for problem in PROBLEMS], "meta")
    gold = OnDevice.of(gold_of(model.decoder, PROBLEMS))
    model(batch, gold).sum().backward()
    assert gold.waits <= 1 and all(weight.grad.is_meta for weight in model.parameters())


def test_the_wrapper_for_several_gpus_leaves_our_gold_actions_on_the_host():
    gold = torch.ones(2, 3)
    (moved,), _ = _to_kwargs((gold, OnHost(gold)), None, torch.device("meta"), False)  # what it does to its inputs
    assert moved[0].is_meta and moved[1].tensor.is_cpu
