"""Time a cold run to summary.csv beside a plain transformers loop, and then its reruns."""

import tempfile
import time
from pathlib import Path

import pandas as pd
import soundfile
import soxr
import torch
import transformers

import harness
from voicevote.audio import RATE
from voicevote.encoders import hub


@torch.inference_mode()
def plain_loop(model: str, files: list[str]) -> float:
    """Seconds per file, padded to 30 s in float32 on all cores, less loading and a first file."""
    folder = hub.locate(model)
    extractor = transformers.WhisperFeatureExtractor.from_pretrained(folder)
    encoder = transformers.WhisperModel.from_pretrained(folder, dtype=torch.float32).encoder

    def features(file: str) -> torch.Tensor:
        samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
        wave = soxr.resample(samples.mean(axis=1), rate, RATE)
        inputs = extractor(wave, sampling_rate=RATE, return_tensors="pt").input_features
        states = encoder(inputs, output_hidden_states=True).hidden_states
        return torch.cat([state[0].mean(dim=0) for state in states])

    features(files[0])
    start = time.perf_counter()
    for file in files:
        features(file)
    return (time.perf_counter() - start) / len(files)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sample", type=int, default=48, help="files for the plain loop")
    parser.add_argument("--classifiers", nargs="*", default=["svm", "mlp", "xgboost"])
    arguments = parser.parse_args()
    table = harness.read_manifest(arguments.manifest)
    sample = table.file.sample(min(arguments.sample, len(table)), random_state=0)
    plain = plain_loop(arguments.model, list(sample)) * len(table)

    rows = [{"run": f"plain loop, from {len(sample)} files", "seconds": plain}]
    with tempfile.TemporaryDirectory() as scratch:
        for title, precision, kind in [
            ("cold, float32", "float32", "ridge"),
            ("cold, default precision", "auto", "ridge"),
            ("nothing changed", "auto", "ridge"),
            *((f"classifier changed to {kind}", "auto", kind) for kind in arguments.classifiers),
        ]:
            folder = Path(scratch, precision)
            features = {"model": arguments.model, "precision": precision, "device": "cpu"}
            timed = harness.run(
                folder, table, features=features, converters=["none"], classifier={"kind": kind}
            )
            speed = {"times faster": plain / timed.seconds} if title.startswith("cold") else {}
            rows.append(
                {"run": title, **timed._asdict(), **speed, "UAR": harness.uar(folder).iloc[0]}
            )
    print(pd.DataFrame(rows).to_string(index=False, na_rep="", float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
