import pytest
import torch

from voicevote.errors import InputError
from voicevote.networks import hardware

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")


@pytest.fixture(autouse=True)
def _no_grant(monkeypatch):
    for name in hardware.GRANTS:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("hidden", hardware.NO_GRANT)
def test_a_job_that_was_given_no_gpu_uses_the_cpu(monkeypatch, hidden):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", hidden)
    assert hardware.choose("auto", "float32") == (torch.device("cpu"), torch.float32)


@pytest.mark.parametrize("name", hardware.GRANTS)
def test_a_job_that_cannot_use_its_gpu_fails_unless_it_is_set_to_the_cpu(monkeypatch, name):
    monkeypatch.setenv(name, "0")
    with pytest.raises(InputError, match=rf"given a GPU \({name}\), but torch cannot use one"):
        hardware.choose("auto", "auto")
    assert hardware.choose("cpu", "auto")[0].type == "cpu"


def test_a_gpu_that_is_asked_for_is_never_replaced_by_the_cpu():
    with pytest.raises(InputError, match="set to cuda"):
        hardware.choose("cuda", "auto")
