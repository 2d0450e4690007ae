# The demo, which runs when no other config names a corpus. Its speech is synthetic: the scores
# show that the workflow runs, not how well it does on people. Every setting: docs/configuration.md.
name: demo

corpus:
  format: demo

features:
  model: openai/whisper-tiny

converters: [none, pitch, world, subspace, warp]

# Voices per fold for pitch and world.
targets: 4
