channels:
  - conda-forge
dependencies:
  - python=3.11
  - huggingface_hub
  - numpy>=2
  - pandas>=3
  - pyarrow>=24
  - pysoundfile>=0.13
  - pytorch>=2.10
  - safetensors
  - scipy>=1.17
  - setuptools<81
  - soxr-python>=0.5
  - tqdm
  - transformers>=5.17
  - xgboost>=3.2
  - pip
  - pip:
      - pyworld==0.3.5
