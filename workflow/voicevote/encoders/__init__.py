"""Speech encoders by transformers' model type, imported only when they are used."""

FAMILIES = {
    "whisper": ("voicevote.encoders.whisper", "Whisper"),
    "wav2vec2": ("voicevote.encoders.wav2vec2", "Wav2Vec2"),
    "hubert": ("voicevote.encoders.wav2vec2", "Wav2Vec2"),
    "wavlm": ("voicevote.encoders.wav2vec2", "Wav2Vec2"),
}
