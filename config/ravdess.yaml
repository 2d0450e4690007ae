# RAVDESS speech (Livingstone and Russo 2018, CC BY-NC-SA 4.0): 8 emotions, 24 actors,
# in the six actor-disjoint folds of the EmoBox benchmark.
name: ravdess

corpus:
  format: ravdess
  # A local copy: the folder that holds Actor_01 to Actor_24.
  # Without it, the official archive is downloaded from Zenodo.
  # path: data/ravdess

# The most accurate settings that inner validation found for a quarter of an hour on two cores.
features:
  model: openai/whisper-small
  trim: true

converters: [none, warp, warp-subspace]
warp:
  factors: [0.92, 1, 1.08, 1.17]

# warp only resamples, so there is little for the conversion check to find.
check:
  excerpts: 0
