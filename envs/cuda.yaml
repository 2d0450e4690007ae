# For the jobs that have a GPU. torch comes from pip, since conda installs a CUDA build only where it
# finds a driver, and a login node has none.
channels:
  - conda-forge
dependencies:
  - python=3.11.17
  - fonttools=4.67.0
  - huggingface_hub=1.32.0
  - jinja2=3.1.6
  - jsonschema=4.26.0
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=3.0.6
  - pip=26.2.1
  - pyarrow=24.0.0
  - pysoundfile=0.14.0
  - pyyaml=6.0.3
  - rapidfuzz=3.14.6
  - safetensors=0.8.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - setuptools=80.10.2
  - soxr-python=1.0.0
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
  - transformers=5.17.0
  - xgboost=3.2.0=cpu*
  - pip:
      - av==19.2.0
      - geoopt==0.5.1
      - pyworld==0.3.5
      - torch==2.14.1
      - torchaudio==2.11.1
      - webrtcvad-wheels==2.0.14.post1
