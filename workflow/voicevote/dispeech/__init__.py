"""The study of four VAEs on diSpeech's synthetic vowels, after Zhang et al."""

# Each factor's range, in Hz but for the fade of the pitch, which is in per cent.
FACTORS = {
    "F1": (275, 830),
    "F2": (779, 2585),
    "F3": (2579, 3815),
    "F0": (50, 200),
    "fade": (0, 99),
}
SIDE = 64  # of a spectrogram
MODELS = {
    "beta-vae": "β-VAE",
    "cci-vae": "CCI-VAE",
    "factor-vae": "FactorVAE",
    "beta-tcvae": "β-TCVAE",
}
SCORES = ("metrics", "factors", "latents", "matrix", "decimation", "importances")
ALL, ACTIVE = "all", "active"  # the latents that a score is of
