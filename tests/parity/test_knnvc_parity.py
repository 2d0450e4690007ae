import pytest
import torch

from voicevote.converters import knnvc


@pytest.fixture(scope="module")
def parts(stand_ins, device):
    return stand_ins.converter("knnvc", device=device).parts


def test_wavlm_parity(parts, vector, watch):
    v, encoder = vector("knnvc/wavlm"), parts["encoder"]
    layers = {f"hidden_{index}": f"encoder.layers.{index}<" for index in (0, 1, 3, 5)}
    seen = watch(encoder.model, "feature_extractor", "feature_projection", *layers.values())
    v.check(
        2e-4,
        features=encoder(v["audio"]),
        conv=seen["feature_extractor"][0][0].T[:, ::32],
        projected=seen["feature_projection"][0][0, :, ::32],
        **{name: seen[layer][0][0, :, ::32] for name, layer in layers.items()},
        features_prefix=encoder(v["audio"][: v["prefix_samples"]])[:, ::32],
        features_tiled=encoder(v["audio"].repeat(6))[:, ::32],
    )


def test_matcher_parity(vector, monkeypatch):
    monkeypatch.setattr(knnvc, "POOL_BLOCK", 32)
    v = vector("knnvc/matcher")
    query, pool = knnvc.Query(v["query"], ""), knnvc.pool(v["pool"], {})
    distances, rows = knnvc.nearest(query, pool, len(pool.frames))
    v.check(0, indices=knnvc.nearest(query, pool, 4)[1])
    v.check(
        1e-5,
        distances=torch.empty_like(distances).scatter(1, rows, distances),
        matched=knnvc.match(query, pool, 4),
    )


def test_hifigan_parity(parts, vector, watch):
    v, vocoder = vector("knnvc/hifigan"), parts["vocoder"]
    blocks = [f"generator.resblocks.{index}" for index in range(12)]
    seen = watch(vocoder, "lin_pre", "generator.conv_pre", "generator.upsampler.0", *blocks)
    audio = vocoder(v["features"][None])[0]
    v.check(
        1e-4,
        audio=audio,
        lin_pre=seen["lin_pre"][0][0, :, ::32],
        conv_pre=seen["generator.conv_pre"][0][0, ::32],
        ups_0=seen["generator.upsampler.0"][0][0, ::32],
        **{
            f"stage_{stage}": sum(seen[name][0][0, 0] for name in blocks[3 * stage :][:3]) / 3
            for stage in range(4)
        },
    )
    v.check(0.01, loudness=knnvc.loudness(audio.cpu()))
