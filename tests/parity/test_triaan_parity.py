import numpy as np
import pytest
import torch

from voicevote.converters import triaan


@pytest.fixture(scope="module")
def parts(stand_ins, device):
    return stand_ins.converter("triaan", device=device).parts


def source_of(frontend):
    return frontend["src_raw"][slice(*frontend.array("src_trim").astype(int))]


def test_frontend_parity(vector):
    # The normalised log-mels are inputs of the model, made with the published statistics.
    v = vector("triaan/frontend", unused=["src_normalised", "trg_normalised"])
    kept = triaan.audible(v.array("src_raw"))
    hertz = triaan.f0(v.array("src_raw")[kept])
    v.check(0, src_trim=np.array([kept.start, kept.stop]))
    v.check(
        1e-3,
        src_logmel=triaan.log_mel(v["src_raw"][kept]),
        trg_logmel=triaan.log_mel(v["trg_wav"]),
        src_f0=hertz,
        src_lf0=triaan.standard_pitch(hertz),
    )


def test_cpc_parity(parts, vector, watch):
    v, frontend = vector("triaan/cpc"), vector("triaan/frontend", unused="any")
    seen = watch(parts["encoder"].gEncoder, "relu0", "relu4")
    v.check(
        1e-4,
        src_feat=parts["encoder"](source_of(frontend)),
        trg_feat=parts["encoder"](frontend["trg_wav"]),
        src_layer0=seen["relu0"][0][0, ::32, :200],
        src_layer4=seen["relu4"][0][0, ::32],
    )


@pytest.mark.parametrize("kind", ["cpc", "mel"])
def test_model_parity(kind, stand_ins, device, vector, watch):
    v = vector(f"triaan/model-{kind}")
    frontend, cpc = (vector(f"triaan/{name}", unused="any") for name in ("frontend", "cpc"))
    source, target = (
        cpc[f"{side}_feat"] if kind == "cpc" else frontend[f"{side}_normalised"]
        for side in ("src", "trg")
    )
    stages = {  # the submodule, and the step between the channels that were kept
        "content": ("cnt_encoder", 1),
        "speaker": ("spk_encoder", 1),
        "duan": ("decoder.duan", 1),
        "content_block0": ("cnt_encoder.conv_blocks.0", 64),
        "skip0": ("spk_encoder.conv_blocks.0", 64),
        "skip5": ("spk_encoder.conv_blocks.5", 64),
        "tan0": ("decoder.triaan_blocks.0.tan", 64),
        "can0": ("decoder.triaan_blocks.0.can", 64),
        "stage0": ("decoder.triaan_blocks.0", 64),
        "stage5": ("decoder.triaan_blocks.5", 64),
        "coarse": ("decoder", 8),
    }
    model = stand_ins.converter("triaan", device=device, input=kind).parts["model"]
    seen = watch(model, *(module for module, _ in stages.values()))
    fused = model.content(source, frontend["src_lf0"])
    v.check(
        1e-3,
        fused=fused[0],
        out=model(fused, model.speaker(target))[0, :, : source.shape[1]],
        **{name: seen[module][0][0, ::step] for name, (module, step) in stages.items()},
    )


def test_parity_from_audio_to_the_converted_log_mel(stand_ins, device, vector):
    frontend, v = (vector(f"triaan/{name}", unused="any") for name in ("frontend", "model-cpc"))
    converter = stand_ins.converter("triaan", device=device)
    model = converter.parts["model"]
    content = converter.encode_source(source_of(frontend).cpu().numpy(), None)
    speaker = model.speaker(converter.features(frontend.array("trg_wav")))
    v.check(2e-3, out=model(content.fused, speaker)[0, :, : content.frames])


def test_vocoder_parity(parts, vector, watch):
    v = vector("triaan/vocoder")
    seen = watch(parts["vocoder"], "conv_layers.0", "conv_layers.14")
    condition = parts["vocoder"].upsample_net(v["normalised"][None], torch.float32)
    upsampled = condition.add_to(v["noise"].new_zeros(1, 80, len(v["noise"])), condition.frames)
    v.check(
        1e-4,
        wav=parts["vocoder"](v["normalised"][None], v["noise"][None])[0],
        cond=upsampled[0, ::20, :400],
        x0=seen["conv_layers.0"][0][0, ::16, :400],
        x14=seen["conv_layers.14"][0][0, ::16, :400],
    )
