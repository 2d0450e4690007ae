import pytest
import torch

from voicevote import config
from voicevote.lsgmm import conversions, losses, mixtures, subspaces
from voicevote.lsgmm.mixtures import Subspace
from voicevote.lsgmm.networks import Unconditional
from voicevote.lsgmm.training import Recipe, Trainer


def recipe(**changes):
    settings = config.studies({})["lsgmm"] | {"seed": 0} | changes
    return Recipe(**{key: settings[key] for key in Recipe._fields})


def test_both_models_reach_the_floor_under_every_schedule_and_stay_orthonormal():
    runs = subspaces.run(recipe(datasets=1))
    assert len(runs) == 2 * 10 * 5
    assert (runs.error - (runs.d_u - 5).abs() / 5).between(-1e-4, 0.01).all()
    assert runs["skew"].max() < 1e-5


def test_only_the_conditional_model_keeps_the_content_and_both_reach_the_speaker():
    runs = conversions.run(recipe(datasets=1, steps=800)).set_index("model")
    assert runs.correlation["conditional"].min() > 0.95
    assert runs.correlation["unconditional"].abs().max() < 0.1
    assert runs.speaker_error.max() < 0.05
    assert runs.spread.between(0.06, 0.16).all()


def test_a_run_ends_in_the_batch_where_it_would_alone():
    def fit(schedules, start, widths):
        trainer = Trainer(recipe(schedules=schedules, datasets=1, steps=40))
        return trainer.fit(Unconditional(start, widths), trainer.truth.speaker).basis

    schedules, widths = ["ve", "vp"], torch.tensor([2, 7])[:, None, None]
    start = Trainer(recipe(schedules=schedules, datasets=1)).new_content(widths)
    start = Subspace(start.columns.detach(), start.centre.detach(), start.offset.detach())
    together = fit(schedules, start, widths)
    alone = fit(["vp"], Subspace(*(part[:1, 1:] for part in start)), widths[:1])
    torch.testing.assert_close(alone, together[:1, 1:], atol=1e-4, rtol=0)
    assert not together[0, ..., 2:].any()


def test_the_true_score_has_no_matching_loss_and_the_least_denoising_loss():
    trainer = Trainer(recipe(datasets=1, batch=2000))
    batch, (content, speaker) = trainer.batch(), trainer.truth
    true, other = Unconditional(content, trainer.width), trainer.new_content(trainer.width)
    assert losses.match(true, speaker, batch, trainer.truth).max() < 1e-6
    assert losses.match(other, speaker, batch, trainer.truth).min() > 1
    least = losses.denoising(true, speaker, batch)
    assert (least < losses.denoising(other, speaker, batch)).all()
    assert (least < losses.regulariser(speaker, batch)).all()


def test_rematching_draws_the_contents_clusters_together():
    def gaps(weight):
        trainer = Trainer(recipe(steps=300, rematch=weight), mixtures.plane())
        content = trainer.fit(trainer.new_content(trainer.width), trainer.truth.speaker)
        return content.offset.abs().flatten()

    assert gaps(0).tolist() == pytest.approx([0.5] * 5, abs=0.03)
    assert gaps(1).mean() < 0.45
