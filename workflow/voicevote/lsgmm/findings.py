"""The study's tables, and whether they bear out the paper's claims. The thresholds are ours."""

from collections.abc import Iterator, Mapping

import pandas as pd

from voicevote.evaluation import ensemble
from voicevote.evaluation.trial import Trial
from voicevote.labels import interpret
from voicevote.lsgmm import DIMENSIONS, MODELS

NEAR = 0.01  # a subspace error
KEPT, LOST = 0.95, 0.1  # correlations of the content

Tables = Mapping[str, pd.DataFrame]


def tables(parts: Tables, seed: int) -> dict[str, pd.DataFrame]:
    errors = parts["subspaces"].groupby(["schedule", "model", "d_u"], sort=False)
    errors = errors.agg(error=("error", "mean"), worst=("error", "max"), skew=("skew", "max"))
    errors = errors.reset_index()
    errors.insert(4, "floor", (errors.d_u - DIMENSIONS).abs() / DIMENSIONS)

    predictions = parts["votes"]
    trial = Trial.of(predictions, interpret(predictions.label, {}), seed)
    curve = ensemble.curve(trial, "accuracy").groupby(["converter", "method", "voices"]).value
    votes = [(*system, 1 - accuracy) for system, accuracy in curve.mean().items()]
    votes += [
        (system.converter, "", 1, (system.predicted[0] != trial.truth).mean())
        for system in trial.systems
        if system.method == "single_mean" and len(system.predicted) == 1
    ]
    return {
        "subspace_error": errors,
        "conversion": parts["conversions"],
        "flow": parts["flow"],
        "votes": pd.DataFrame(votes, columns=["converter", "method", "targets", "error"]),
        "ensemble": ensemble.diagnostics(trial),
    }


def claims(tables: Tables) -> Iterator[tuple[str, bool, str]]:
    """Each with whether it holds, and what was seen."""
    for model, rows in tables["subspace_error"].groupby("model", sort=False):
        true, excess = rows.worst[rows.d_u == DIMENSIONS].max(), (rows.worst - rows.floor).max()
        yield (
            f"The {model} model finds the content's subspace under every schedule",
            excess < NEAR,
            f"error at most {true:.4f} at the true width, and {excess:.4f} above the floor at any",
        )
    lost, kept = (tables["conversion"].query(f"model == '{m}'").correlation for m in MODELS)
    yield (
        "Only the conditional model keeps the content",
        kept.min() > KEPT and lost.abs().max() < LOST,
        f"correlation at least {kept.min():.2f}, against at most {lost.abs().max():.2f}",
    )
    without, regularised = (
        runs.error < NEAR
        for _, runs in tables["flow"].query("step == step.max()").groupby("regulariser")
    )
    for claim, holds, found in [
        ("With the regulariser, joint training finds the subspace", regularised.all(), regularised),
        ("Without it, most runs do not", without.mean() < 0.5, without),
    ]:
        yield claim, holds, f"{found.sum()} of {len(found)} runs end with an error under {NEAR}"
    vote = tables["ensemble"].set_index("method").loc["soft_vote"]
    plain = tables["votes"].query("converter == 'none'").error.item()
    yield (
        "A vote over converted voices beats one voice, and no conversion",
        vote.vote_error < min(vote.single_error, plain),
        f"error {vote.vote_error:.1%} with {vote.voices} targets, {vote.single_error:.1%} with "
        f"one and {plain:.1%} without conversion",
    )
    independence, own, converted = tables["counterexample"].correlation
    yield (
        "Independence and reconstruction do not ensure conversion",
        abs(independence) < LOST and own > KEPT > converted,
        f"correlation {independence:.3f} of bottleneck and speaker; of the content {own:.4f} "
        f"reconstructed and {converted:.4f} converted",
    )
