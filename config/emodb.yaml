# Berlin EmoDB (Burkhardt et al. 2005, CC BY 4.0): 7 emotions, 10 actors, leaving one actor out.
name: emodb

corpus:
  format: emodb
  # A local copy: the folder that holds wav/.
  # Without it, the official archive of version 1.3.0 is downloaded from Zenodo.
  # path: data/emodb

features:
  model: openai/whisper-base

converters: [none, warp, warp-subspace]
