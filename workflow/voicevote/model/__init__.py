"""A model for new audio: its folder, and how it is applied."""

FORMAT = 1
CARD, README, ENCODER = "model.json", "README.txt", "encoder"
CLASSIFIER, VOICE = "classifier-{}.safetensors", "voice-{}.safetensors"
