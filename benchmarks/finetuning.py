"""Time an epoch of fine-tuning through the workflow, on a sample and on ten times as much.

The baseline is transformers' own classifier with a frozen front end, on padded batches in float32.
"""

import tempfile
import time
from pathlib import Path

import pandas as pd
import torch
import transformers

import harness
from encoders import WAV2VEC2
from voicevote import audio
from voicevote.encoders import hub
from voicevote.networks import hardware

BATCH = 4


def plain(table: pd.DataFrame) -> float:
    """Seconds for each recording, less loading and a first batch."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder, (device, _) = hub.locate(WAV2VEC2), hardware.choose("auto", "float32")
    labels, names = pd.factorize(table.label)
    extractor = transformers.AutoFeatureExtractor.from_pretrained(folder)
    network = transformers.AutoModelForAudioClassification.from_pretrained(
        folder, num_labels=len(names), apply_spec_augment=False
    )
    network.to(device).train().freeze_feature_encoder()
    optimiser = torch.optim.Adam(network.parameters(), 1e-5)
    ends = []
    for first in range(0, len(table), BATCH):
        waves = [audio.read(audio.Source(Path(file))) for file in table.file[first:][:BATCH]]
        inputs = extractor(waves, sampling_rate=audio.RATE, padding=True, return_tensors="pt")
        truth = torch.tensor(labels[first:][:BATCH], device=device)
        loss = network(**inputs.to(device), labels=truth).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        loss.item()  # waits for a GPU
        ends.append(time.perf_counter())
    return (ends[-1] - ends[0]) / (len(table) - BATCH)


def ours(folder: Path, table: pd.DataFrame, count: int) -> harness.Timed:
    """With a batch each to validate and to test on."""
    first, second = table.speaker.unique()[:2]
    parts = {
        "train": table[~table.speaker.isin([first, second])][:count],
        "val": table[table.speaker == first][:BATCH],
        "test": table[table.speaker == second][:BATCH],
    }
    return harness.run(
        folder,
        pd.concat(part.assign(fold=fold) for fold, part in parts.items()),
        "results/benchmark/probabilities/none.parquet",
        converters=["none"],
        features={"model": WAV2VEC2},
        classifier={"kind": "finetune"},
        finetune={"epochs": 1, "batch": BATCH},
    )


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sample", type=int, default=12)
    arguments = parser.parse_args()
    table = harness.read_manifest(arguments.manifest).sample(frac=1, random_state=0)
    few, many = arguments.sample, 10 * arguments.sample
    with tempfile.TemporaryDirectory() as scratch:
        times = {count: ours(Path(scratch, str(count)), table, count) for count in (few, many)}
    print(pd.DataFrame(times.values(), list(times)).round(1).to_string())
    each, baseline = (times[many][0] - times[few][0]) / (many - few), plain(table[: 3 * few])
    print(f"A recording: {each:.3f} s, and {baseline:.3f} s plainly: {baseline / each:.1f} times")


if __name__ == "__main__":
    main()
