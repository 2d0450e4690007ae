"""The original programs' outputs with stand-in weights, against ours from the same files."""

import numpy as np
import pytest
import torch

from voicevote.networks import hardware


class Vector:
    """One file of arrays, which notes those that a test has used."""

    def __init__(self, file, device):
        self.arrays, self.device, self.used = dict(np.load(file)), device, set()

    def array(self, name):
        self.used.add(name)
        return self.arrays[name]

    def __getitem__(self, name):
        return torch.tensor(self.array(name), device=self.device)

    def check(self, tolerance, relative=False, **found):
        for name, values in found.items():
            wanted = self.array(name)
            values = torch.as_tensor(values).cpu().numpy()
            assert values.shape == wanted.shape, name
            error = np.abs(values.astype(float) - wanted).max()
            assert error <= tolerance * (np.abs(wanted).max() if relative else 1), name


@pytest.fixture(scope="module")
def device():
    """A GPU if there is one."""
    return hardware.choose("auto", "float32")[0]


@pytest.fixture
def vector(stand_ins, device):
    """Opens a file of vectors. Unless told of some `unused`, the test must use all its arrays."""
    opened = []

    def vector(name, unused=()):
        opened.append(Vector(stand_ins.vectors / f"{name}.npz", device))
        opened[-1].used.update(opened[-1].arrays if unused == "any" else unused)
        return opened[-1]

    with torch.inference_mode():
        yield vector
    assert not [name for each in opened for name in each.arrays if name not in each.used]


@pytest.fixture
def watch():
    """Collects what named submodules are given (`name<`) or return, call by call."""
    hooks = []

    def copied(value):
        if isinstance(value, tuple):
            return copied(value[0])
        return value.clone()

    def watch(network, *names):
        seen = {name: [] for name in names}
        for name, calls in seen.items():
            module = network.get_submodule(name.rstrip("<"))
            if name.endswith("<"):
                hook = module.register_forward_pre_hook(lambda _, x, c=calls: c.append(copied(x)))
            else:
                hook = module.register_forward_hook(lambda _, x, y, c=calls: c.append(copied(y)))
            hooks.append(hook)
        return seen

    yield watch
    for hook in hooks:
        hook.remove()
