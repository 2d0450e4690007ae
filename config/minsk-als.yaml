# The Minsk 2020 sustained vowels (Vashkevich and Rushkevich 2021, GPL-3.0): 31 people with ALS
# and 33 controls. Get them from https://github.com/Mak-Sim/Minsk2020_ALS_database.
name: minsk-als

corpus:
  format: minsk-als
  path: data/Minsk2020_ALS_database  # the folder that holds ALS/ and HC/

split:
  folds: 8

features:
  model: openai/whisper-base

# A diagnosis belongs to the speaker, so the enrolled converters do not apply.
converters: [none, warp]
