import os
from pathlib import Path

import pytest
import torch

from voicevote.converters import diffvc
from voicevote.networks import speaker
from voicevote.networks.diffvc import diffusion

TOLERANCE = {"tolerance": 1e-4, "relative": True}
PUBLISHED = ["partial_embeddings_published", "embedding_published"]


@pytest.fixture(scope="module")
def parts(stand_ins, device):
    return stand_ins.converter("diffvc", device=device).parts


def embed(encoder, v, watch):
    seen = watch(encoder, "lstm<", "linear")
    embedding = encoder(torch.tensor(speaker.spoken(v.array("wav16k")), device=v.device))
    return seen["lstm<"][0][0], torch.nn.functional.normalize(seen["linear"][0].relu()), embedding


def test_mel_parity(vector):
    v = vector("diffvc/mel")
    v.check(**TOLERANCE, mel=diffvc.log_mel(v["wav"]))


def test_speaker_parity(parts, vector, watch, monkeypatch):
    v, flags, kept = vector("diffvc/speaker", unused=PUBLISHED), [], speaker.kept
    monkeypatch.setattr(speaker, "kept", lambda found: flags.append(found) or kept(found))
    mel, each, embedding = embed(parts["speaker"], v, watch)
    v.check(0, vad_flags=flags[0], vad_keep=kept(flags[0]))
    v.check(**TOLERANCE, mel_first_partial=mel, partial_embeddings=each, embedding=embedding)


@pytest.mark.skipif("VOICEVOTE_CHECKPOINTS" not in os.environ, reason="needs published weights")
def test_published_speaker_parity(vector, watch, device):
    v = vector("diffvc/speaker", unused="any")
    encoder = speaker.load(Path(os.environ["VOICEVOTE_CHECKPOINTS"], "diffvc/pretrained.pt"))
    v.check(
        **TOLERANCE, **dict(zip(PUBLISHED, embed(encoder.to(device), v, watch)[1:], strict=True))
    )


def test_encoder_parity(parts, vector, watch):
    v, encoder = vector("diffvc/encoder"), parts["model"].encoder
    stages = {
        "prenet": "prenet",
        "attention0": "encoder.attn_layers.0",
        "layer0": "encoder.norm_layers_2.0",
        "layer5": "encoder.norm_layers_2.5",
    }
    seen = watch(encoder.encoder, "term_proj", *stages.values())
    v.check(
        **TOLERANCE,
        average=encoder(v["mel"]),
        term_proj=seen["term_proj"][0],
        **{name: seen[module][0][:, :8] for name, module in stages.items()},
    )


def test_score_parity(parts, vector, watch):
    v, score = vector("diffvc/score"), parts["model"].score
    stages = ["downs.0.0", "downs.0.2", "downs.1.2", "downs.2.2", "ups.0.3.conv", "ups.1.2"]
    seen = watch(score, "mlp<", "mlp", "ref_block", "mid_block2", *stages)
    condition = score.condition(v["ref_t"], v["embedding"], v["t"])
    v.check(3e-4, relative=True, time_sinusoid=seen["mlp<"][0])
    v.check(
        **TOLERANCE,
        time_vector=seen["mlp"][0],
        ref_vector=seen["ref_block"][0],
        condition=condition,
        score=score(v["x_t"], v["average"], int(v["mask"].sum()), condition, v["t"]),
        mid_block2=seen["mid_block2"][0][:, 0],
        **{name.removesuffix(".conv").replace(".", "_"): seen[name][0][:, 0] for name in stages},
    )


def test_sampler_parity(parts, vector, watch):
    v, model = vector("diffvc/sampler"), parts["model"]
    conditions = model.conditions(v["ref_mel"], v["embedding"], steps=3)
    v.check(**TOLERANCE, ref_average=model.encoder(v["ref_mel"]))
    for sampler in ("pf", "em", "ml"):
        states = watch(model, "decoder.estimator<")["decoder.estimator<"]
        draws = iter([v["noise_start"], *v["noise_steps"]])
        average = model.encoder(v["mel"])
        out = model(v["mel"], average, conditions, sampler, lambda _, draws=draws: next(draws))
        found = {"start": states[0], f"{sampler}_step1": states[1], f"{sampler}_out": out}
        v.check(**TOLERANCE, **found)
    v.check(**TOLERANCE, ml_step2=states[2])


def test_parity_of_the_training_losses(parts, vector):
    """Nothing here trains, but these show that a batch's members keep to themselves."""
    v, model = vector("diffvc/losses"), parts["model"]
    mel, other, time, noise = v["mel"], v["other_mel"], v["t"], v["noise"]
    average = model.encoder(mel)
    signal = mel.new_tensor([diffusion.signal(float(t)) for t in time])[:, None, None]
    spread = (1 - signal**2).sqrt()
    condition = model.score.condition(
        model.encoder(other).lerp(other, signal), v["embedding"], time
    )
    state = average.lerp(mel, signal) + spread * noise
    score = model.score(state, average, mel.shape[-1], condition, time)
    v.check(
        **TOLERANCE,
        encoder_loss=(average - other).square().mean()[None],
        decoder_loss=(spread * score + noise).square().mean()[None],
    )


def test_denoise_parity(vector):
    v = vector("diffvc/denoise")
    v.check(**TOLERANCE, denoised=diffvc.denoised(v["mel"]))


def test_vocoder_parity(parts, vector, watch):
    v, vocoder = vector("diffvc/vocoder"), parts["vocoder"]
    stages = {
        "ups_0": "upsampler.0",
        "resblocks_2": "resblocks.2",
        "ups_2": "upsampler.2",
        "resblocks_11": "resblocks.11",
    }
    seen = watch(vocoder.generator, "conv_pre", *stages.values())
    v.check(
        **TOLERANCE,
        wav=vocoder(v["mel"].mT)[:, None],
        conv_pre=seen["conv_pre"][0][:, :8],
        **{name: seen[module][0][:, :2, :512] for name, module in stages.items()},
    )
