"""Write checkpoints in the published files' containers, with stand-in weights that make only noise.

For benchmarks where the published files cannot be had: python tests/stand_ins.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import torch

from voicevote import checkpoints, config, converters
from voicevote.converters.neural import Setup
from voicevote.digests import file_digest
from weights import stand_in_weights

VECTORS = Path(__file__).parent / "parity/vectors"
TRAINING = {"optimizer": {"state": {}, "param_groups": [{"lr": 1e-4}]}}
LATER_LAYER = {"encoder.layers.23.layer_norm.weight": torch.ones(1024)}

# Each file's manifest, and what its tensors are wrapped in.
FILES = {
    "knnvc/wavlm-large/pytorch_model.bin": ("wavlm", lambda state: state | LATER_LAYER),
    "knnvc/prematch_g_02500000.pt": ("hifigan", lambda state: {"generator": state}),
    "triaan/cpc.pt": ("cpc", lambda state: {"weights": state, "config": {"arMode": "LSTM"}}),
    **{
        f"triaan/model-{kind}-split.pth": (
            f"model-{kind}",
            lambda state: {"state_dict": state, "scores": 0.1, **TRAINING},
        )
        for kind in ("cpc", "mel")
    },
    "triaan/vocoder.pkl": (
        "vocoder",
        lambda state: {"model": {"generator": state, "discriminator": {}}, "steps": 1, **TRAINING},
    ),
    "diffvc/pretrained.pt": ("pretrained", lambda state: {"model_state": state, "step": 1}),
    "diffvc/vc_libritts_wodyn.pt": ("vc_libritts_wodyn", lambda state: state),
    "diffvc/generator": ("generator", lambda state: {"generator": state}),
}
STATISTICS = {
    "triaan/mel_stats.npy": [np.linspace(-2.4, -4.1, 80), np.linspace(0.9, 0.6, 80)],
    "triaan/vctk_stats.npy": [np.linspace(-2.0, -3.6, 80), np.linspace(0.7, 0.8, 80)],
}


class StandIns:
    def __init__(self, folder, vectors=VECTORS, seed=0):
        self.folder, self.vectors, self.seed = folder, vectors, seed

    def file(self, name):
        path = self.folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            if name in STATISTICS:
                np.save(path, np.float32(STATISTICS[name]))
            else:
                manifest, wrap = FILES[name]
                described = self.vectors / name.split("/")[0] / f"{manifest}.manifest.json"
                torch.save(wrap(stand_in_weights(described, self.seed)), path)
        return path

    def files(self, converter, **settings):
        """The converter's complete settings, and its files by role."""
        resolved = config.resolve({"corpus": {"format": "demo"}, converter: settings})
        needed = checkpoints.needed(converter, resolved[converter], resolved["checkpoints"])
        return resolved[converter], {role: self.file(file.name) for role, file in needed.items()}

    def converter(self, name, dtype=torch.float32, seed=0, device="cpu", **settings):
        complete, files = self.files(name, **settings)
        return converters.find(name)(Setup(files, complete, torch.device(device), dtype, seed))

    def section(self):
        """The config's section `checkpoints`. Without its checksums, these files are refused."""
        sha256 = {name: file_digest(self.file(name)) for name in checkpoints.SHA256}
        return {"folder": str(self.folder), "sha256": sha256}


if __name__ == "__main__":
    for name in [*FILES, *STATISTICS]:
        print(StandIns(Path(sys.argv[1])).file(name))
