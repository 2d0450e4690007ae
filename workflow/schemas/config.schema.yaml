# Every setting's type, default and meaning. A `$comment` is the error shown when its rule is broken,
# and `paper` is the default in a section that has `profile: paper`.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [corpus]
properties:
  name:
    description: Results go to results/<name>/. By default, the name of the corpus's file or folder.
    type: string
    allOf:
      - pattern: '^[^\W_][\w.-]{0,99}\Z'
        $comment: use up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit

  experiments:
    description: >-
      Several experiments in one run, each overriding the top level, and tables across them in
      results/<the top level's name>/. One whose corpus.path is left empty is skipped.
    type: array
    items: {type: object}
    minItems: 1

  corpus: &corpus
    type: object
    additionalProperties: false
    required: [format]
    properties:
      format:
        description: How the corpus is laid out.
        enum: [demo, csv, folders, kaldi, ravdess, emodb, cremad, minsk-als, iemocap, adress, als-tdi]
      path:
        description: >-
          The manifest (csv) or the corpus's folder, from the working directory.
          Without it, ravdess and emodb are downloaded.
        type: string
        minLength: 1
      columns:
        description: The manifest's names for the three columns that are needed (csv).
        type: object
        additionalProperties: false
        default: {}
        properties:
          file: {type: string, default: file}
          speaker: {type: string, default: speaker}
          label: {type: string, default: label}
      encoding:
        description: Of the manifest and the corpus's other text files, such as cp1252 or utf-16.
        type: string
        default: utf-8
      labels:
        description: >-
          The file of utterances and their labels (kaldi), or of the test speakers and their
          `Label` (adress), if it has none of the usual names.
        type: string
        minLength: 1
      root:
        description: The folder that relative paths in wav.scp start from (kaldi).
        type: string
        minLength: 1
      lists:
        description: The folder of train.tsv, val.tsv and test.tsv, if it is not in the corpus (als-tdi).
        type: string
        minLength: 1
      interviewer:
        description: "`drop` keeps only the participant's turns, by the transcripts' times (adress)."
        enum: [keep, drop]
        default: keep
      relabel:
        description: New names for labels, which may merge them. With null, a label is left out.
        type: object
        additionalProperties: {type: [string, "null"], minLength: 1}
        default: {}
      prefix:
        description: Put before every speaker's id, to tell the speakers of two corpora apart.
        type: string
        default: ""
      url:
        description: A mirror of the official zip archive (ravdess, emodb).
        type: string
        pattern: ^https?://
      md5:
        description: The archive's checksum, if it is not the official archive's.
        type: string
        pattern: ^[0-9a-f]{32}$
      speakers:
        description: Speakers to synthesise (demo).
        type: integer
        minimum: 2
        maximum: 10000
        default: 10
      takes:
        description: Recordings per speaker and style (demo).
        type: integer
        minimum: 1
        maximum: 1000
        default: 4
    allOf:
      - if: {required: [format], properties: {format: {not: {enum: [demo, ravdess, emodb]}}}}
        then: {required: [path], $comment: this format needs a path}
      - if: {required: [format], properties: {format: {const: demo}}}
        then: {not: {required: [path]}, $comment: the demo is synthesised and takes no path}

  test_corpus:
    <<: *corpus
    description: A second corpus, to test on after training on all of the first. It needs a path.
    required: [format, path]

  split:
    description: With no setting, the corpus's standard split, or else 5 folds.
    type: object
    additionalProperties: false
    default: {}
    properties:
      column:
        description: >-
          The manifest's column of fold ids, or of train, val and test for one fixed split.
          `speaker` leaves one speaker out.
        type: string
        minLength: 1
      folds:
        description: This many speaker-disjoint, label-stratified folds.
        type: integer
        minimum: 2
      group:
        description: A column, such as site or session, whose values are each kept within one fold.
        type: string
        minLength: 1
    allOf:
      - if: {type: object, required: [column]}
        then: {not: {required: [folds]}, $comment: "give column or folds, not both"}
      - if: {type: object, required: [column]}
        then: {not: {required: [group]}, $comment: "give column or group, not both"}

  labels:
    description: What the labels mean.
    type: object
    additionalProperties: false
    default: {}
    properties:
      positive:
        description: >-
          The label whose recall is the sensitivity. By default, of two labels, the one that is
          not called control, healthy, 0 or the like.
        type: string
      order:
        description: >-
          The labels from lowest to highest, or `numeric`, which adds MAE and weighted kappa.
          It is `numeric` for als-tdi.
        type: [string, array]
        pattern: ^numeric$
        items: {type: string}
        minItems: 2
        uniqueItems: true
        $comment: give numeric, or a list of the labels in quotes from lowest to highest

  confounds:
    description: >-
      Columns to predict the label from without hearing the speech. `duration` is the recording's.
      By default, those of age, sex, gender, site and duration that the corpus has.
    type: array
    items: {type: string, minLength: 1}
    uniqueItems: true

  features:
    type: object
    additionalProperties: false
    default: {}
    properties:
      model:
        description: A Whisper, wav2vec 2.0, HuBERT or WavLM model, by hub name or folder.
        type: string
        minLength: 1
        default: openai/whisper-base
      layers:
        description: >-
          `early` (the first two thirds), the first `half`, `all`, or a list of layers.
          0 is the input of the first transformer layer, and -1 the last layer's output.
        type: [string, array]
        pattern: ^(early|half|all)$
        items: {type: integer}
        minItems: 1
        default: early
        $comment: give early, half, all, or a list of layer numbers such as [2, 4]
      pooling:
        description: >-
          What is taken of each layer over time: its output's `mean` or `deviation`, or the mean
          activation of its feed-forward `units`.
        type: array
        items:
          enum: [mean, deviation, units]
        minItems: 1
        uniqueItems: true
        default: [deviation, units]
      trim:
        description: Cut the silence from both ends of each recording, which saves time.
        type: boolean
        default: false
      padded:
        description: Pad to 30 s as transformers does, which is many times slower (Whisper).
        type: boolean
        default: false
      precision:
        description: Of the matrix products. `auto` is bfloat16 where the hardware has it.
        enum: [auto, float32, bfloat16]
        default: auto
      device:
        description: "`auto` is a CUDA GPU if there is one. With `cpu`, jobs ask for no GPU."
        enum: [auto, cpu, cuda]
        default: auto

  converters:
    description: The converters to compare. Differences are reported against `none`, if it is listed.
    type: array
    items:
      enum: [none, pitch, world, subspace, warp, warp-subspace, knnvc, triaan, diffvc]
    minItems: 1
    uniqueItems: true
    default: [none, warp]

  targets:
    description: >-
      Target voices per fold: a number, or a list of speaker ids in quotes.
      A listed speaker is a target only in the folds that train on them.
    type: [integer, array]
    minimum: 1
    maximum: 1000
    items: {type: string}
    minItems: 1
    uniqueItems: true
    default: 8

  checkpoints:
    description: Where the weights of knnvc, triaan and diffvc are kept.
    type: object
    additionalProperties: false
    default: {}
    properties:
      folder:
        description: From the working directory. Files that it lacks are downloaded into it.
        type: string
        minLength: 1
        default: checkpoints
      mirror:
        description: A server with the same layout as the folder, to ask instead of the authors'.
        type: string
        pattern: ^https?://
      sha256:
        description: >-
          Checksums by a file's name in the folder, such as diffvc/generator.
          They add to the known ones, or replace them.
        type: object
        additionalProperties: {type: string, pattern: "^[0-9a-fA-F]{64}$"}
        default: {}

  conversion:
    description: Where knnvc, triaan and diffvc run.
    type: object
    additionalProperties: false
    default: {}
    properties:
      precision:
        description: >-
          Of the vocoders and of Diff-VC's U-Net. `auto` is bfloat16 where the hardware has it.
        enum: [auto, float32, bfloat16]
        default: auto
      device:
        description: "`auto` is a CUDA GPU if there is one. With `cpu`, jobs ask for no GPU."
        enum: [auto, cpu, cuda]
        default: auto

  warp:
    type: object
    additionalProperties: false
    default: {}
    properties:
      factors:
        description: The voices of warp and warp-subspace. Above 1 is a shorter vocal tract.
        type: array
        items: {type: number, minimum: 0.5, maximum: 2}
        minItems: 1
        uniqueItems: true
        default: [0.85, 0.92, 1, 1.08, 1.17]

  knnvc:
    type: object
    additionalProperties: false
    default: {}
    properties:
      neighbours:
        description: Target frames whose mean replaces each source frame.
        type: integer
        minimum: 1
        maximum: 100
        default: 4
      prematched:
        description: Use the vocoder that was trained on matched frames.
        type: boolean
        default: true
      trim:
        description: Cut the silence from both ends of the target's recordings.
        type: boolean
        default: true
      loudness:
        description: Of every output, in LUFS. With null, it stays as the vocoder made it.
        type: [number, "null"]
        minimum: -70
        maximum: 0
        default: -16

  triaan:
    type: object
    additionalProperties: false
    default: {}
    properties:
      input:
        description: What the model reads, CPC features or the log-mel.
        enum: [cpc, mel]
        default: cpc

  diffvc:
    type: object
    additionalProperties: false
    default: {}
    properties:
      steps:
        description: Of reverse diffusion. Time grows in proportion.
        type: integer
        minimum: 1
        maximum: 1000
        default: 30
      sampler:
        description: Maximum likelihood, probability flow or Euler-Maruyama.
        enum: [ml, pf, em]
        default: ml
      trained_on:
        description: Which of the two published models to use.
        enum: [libritts, vctk]
        default: libritts

  check:
    description: The conversion check, for converters that make audio.
    type: object
    additionalProperties: false
    default: {}
    properties:
      model:
        description: >-
          The Whisper that listens, by hub name or folder. By default features.model if that is
          a Whisper, and else openai/whisper-base.
        type: string
        minLength: 1
      excerpts:
        description: Recordings whose speaker is identified, in each voice. 0 skips the check.
        type: integer
        minimum: 0
        default: 64
      transcripts:
        description: How many of those are also transcribed. 0 leaves words unchecked.
        type: integer
        minimum: 0
        default: 12

  classifier:
    type: object
    additionalProperties: false
    default: {}
    properties:
      kind:
        description: The classifier fitted on each voice.
        enum: [svm, ridge, mlp, xgboost, finetune]
        default: ridge
      c:
        description: >-
          Weight of the loss against the penalty; smaller is smoother (svm, ridge).
          From a list, each classifier chooses by inner validation.
        type: [number, array]
        minimum: 0.0001
        maximum: 1000
        items: {type: number, minimum: 0.0001, maximum: 1000}
        minItems: 1
        maxItems: 12
        default: [0.5, 2, 8]
      hidden:
        description: Hidden units (mlp).
        type: integer
        minimum: 1
        default: 128
      epochs:
        description: Passes over the training speech (mlp).
        type: integer
        minimum: 1
        default: 20
      rounds:
        description: Boosting rounds (xgboost).
        type: integer
        minimum: 1
        default: 100
      depth:
        description: Depth of the trees (xgboost).
        type: integer
        minimum: 1
        default: 2

  finetune:
    description: The recipe of the classifier `finetune`, which trains features.model with its head.
    type: object
    additionalProperties: false
    default: {}
    properties:
      epochs:
        description: Passes over the training speech. The best on the validation speakers is tested.
        type: integer
        minimum: 1
        default: 30
      batch:
        description: Recordings in a step.
        type: integer
        minimum: 1
        default: 4
      encoder_rate:
        description: Adam's first learning rate for the encoder.
        type: number
        exclusiveMinimum: 0
        default: 1.0e-5
      head_rate:
        description: The same for the head.
        type: number
        exclusiveMinimum: 0
        default: 1.0e-4

  model:
    description: What `snakemake model` makes.
    type: object
    additionalProperties: false
    default: {}
    properties:
      converter:
        description: >-
          `auto` chooses among the listed converters that need no enrolment, if there are any, and
          `auto-enrolled` among all. Or name one of them.
        type: string
        default: auto
      references:
        description: >-
          Let the model hold what knnvc, triaan and diffvc need of their target speakers, from
          which those people's speech or voices can be rebuilt. Without it they are not chosen.
        type: boolean
        default: false

  report:
    type: object
    additionalProperties: false
    default: {}
    properties:
      by:
        description: >-
          The manifest's columns to break scores down by. By default, those whose values are
          shared by several speakers.
        type: array
        items: {type: string, minLength: 1}
        uniqueItems: true
      audio:
        description: >-
          Recordings to embed, with their conversions. Whoever gets the report can then hear
          these speakers.
        type: integer
        minimum: 0
        maximum: 20
        default: 0
      paper:
        description: Quote the paper's figures beside ours in the overview (iemocap, adress, als-tdi).
        type: boolean
        default: false

  disentanglement:
    description: What `snakemake disentanglement` runs.
    type: object
    additionalProperties: false
    properties:
      profile:
        description: "`paper` changes the defaults below to those of the full study."
        enum: [default, paper]
        default: default
      values:
        description: Of each of the five factors.
        type: integer
        minimum: 2
        maximum: 15
        default: 15
      vowels:
        description: So many are drawn from the grid, or all of it is taken if it has no more.
        type: integer
        minimum: 32
        default: 16000
        paper: 759375
      audio:
        description: Store each vowel's waveform beside its spectrogram, at five times the size.
        type: boolean
        default: false
      models:
        description: The VAEs to train.
        type: array
        items:
          enum: [beta-vae, cci-vae, factor-vae, beta-tcvae]
        minItems: 1
        uniqueItems: true
        default: [beta-vae, cci-vae, factor-vae, beta-tcvae]
      latents:
        description: Each VAE is trained with each of these numbers of latents.
        type: array
        items: {type: integer, minimum: 2, maximum: 64}
        minItems: 1
        uniqueItems: true
        default: [8, 16, 32]
      strength:
        description: β of β-VAE and β-TCVAE, CCI-VAE's last capacity in nats, and FactorVAE's γ.
        type: object
        additionalProperties: false
        default: {}
        properties:
          beta-vae: {type: number, minimum: 0, default: 4}
          cci-vae: {type: number, minimum: 0, default: 25}
          factor-vae: {type: number, minimum: 0, default: 20}
          beta-tcvae: {type: number, minimum: 0, default: 4}
      steps:
        description: Of training.
        type: integer
        minimum: 1
        default: 700
        paper: 300000
      rate:
        description: Adam's learning rate.
        type: number
        exclusiveMinimum: 0
        default: 1.0e-3
        paper: 1.0e-4
      batch:
        description: Vowels in a step.
        type: integer
        minimum: 2
        maximum: 4096
        default: 64
      scored:
        description: Vowels that the metrics take. Their predictors are fitted on two thirds.
        type: integer
        minimum: 32
        default: 6000
        paper: 15000
      device:
        description: "Of training. `auto` is a CUDA GPU if there is one. With `cpu`, jobs ask for no GPU."
        enum: [auto, cpu, cuda]
        default: auto

  lsgmm:
    description: What `snakemake lsgmm` runs.
    type: object
    additionalProperties: false
    properties:
      profile:
        description: "`paper` changes the defaults below to the paper's own recipe."
        enum: [default, paper]
        default: default
      schedules:
        description: Of the noise. The first is the one that is drawn in Figure 1 and that votes.
        type: array
        items:
          enum: [vp, sub-vp, ve, cosine, true-cosine]
        minItems: 1
        uniqueItems: true
        default: [vp, sub-vp, ve, cosine, true-cosine]
      datasets:
        description: Random mixtures in ten dimensions, over which the results are averaged.
        type: integer
        minimum: 1
        maximum: 100
        default: 3
      steps:
        description: Of each stage of training.
        type: integer
        minimum: 1
        default: 1500
        paper: 10000
      rate:
        description: Riemannian Adam's first learning rate.
        type: number
        exclusiveMinimum: 0
        default: 0.05
        paper: 1.0e-3
      decay:
        description: Lower the rate to 0 along a cosine.
        type: boolean
        default: true
        paper: false
      batch:
        description: Samples in a step, of a mixture's 2,000.
        type: integer
        minimum: 1
        maximum: 2000
        default: 256
        paper: 2000
      rematch:
        description: The weight of L_rematch in the content networks' loss. The theory's is 1.
        type: number
        minimum: 0
        default: 0
      regulariser:
        description: The weight of L_reg in the gradient flow, which is compared with 0.
        type: number
        exclusiveMinimum: 0
        default: 1
      sampler:
        description: Steps of the predictor-corrector sampler.
        type: integer
        minimum: 50
        default: 500
      targets:
        description: The most target speakers that vote.
        type: integer
        minimum: 2
        maximum: 20
        default: 15

  metric:
    description: The headline metric. It is printed, and `single_best` picks its voices by it.
    enum: [uar, accuracy, macro_f1, macro_precision]
    default: uar

  seed:
    description: Seeds the demo corpus, folds, references, converters' noise, classifiers, samples and studies.
    type: integer
    minimum: 0
    maximum: 2147483647
    default: 0

  hours_per_job:
    description: >-
      Of speech, in all its voices, that one job converts or encodes. More is cut into shards, which
      a cluster runs side by side. It changes no result.
    type: number
    exclusiveMinimum: 0
    default: 20

  pathvars:
    description: "Snakemake's path variables: `{results: elsewhere}` moves all output."
    type: object
    propertyNames:
      enum: [results, stats, reports, temp, resources, logs, benchmarks]
    additionalProperties: {type: string}
