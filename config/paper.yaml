# The three experiments of "Can Diffusion Models Disentangle? A Theoretical Perspective"
# (arXiv:2504.00220). Fill in the path of each corpus that you hold; the others are skipped.
# At these settings it needs a GPU. See docs/paper.md.
name: paper

experiments:
  - name: iemocap
    corpus:
      format: iemocap
      path:  # the folder IEMOCAP_full_release
    features:
      model: facebook/wav2vec2-base
    classifier:
      kind: finetune
    targets: 8
    metric: accuracy

  - name: adress
    corpus:
      format: adress
      path:  # the folder ADReSS-IS2020-data, with train/ and test/

  - name: als-tdi
    corpus:
      format: als-tdi
      path:  # the folder of Patient_<n> folders, with train.tsv, val.tsv and test.tsv

# For all three, unless an experiment says otherwise.
converters: [none, pitch, knnvc, triaan, diffvc]
features:
  model: openai/whisper-medium
  layers: all
  pooling: [mean]
classifier:
  kind: svm
targets: 15
metric: macro_f1
report:
  paper: true
