# RAVDESS speech (Livingstone and Russo 2018, CC BY-NC-SA 4.0): 8 emotions, 24 actors,
# in the six actor-disjoint folds of the EmoBox benchmark.
name: ravdess

corpus:
  format: ravdess
  # A local copy: the folder that holds Actor_01 to Actor_24.
  # Without it, the official archive is downloaded from Zenodo.
  # path: data/ravdess

features:
  model: openai/whisper-base

converters: [none, subspace, warp]
