# The libraries come from pip, since conda-forge has few of them for this Python. pip's torch also
# suits a GPU when it is installed on a login node that has none.
channels:
  - conda-forge
dependencies:
  - python=3.15.1
  - pip=26.2.1
  - pip:
      - av==19.2.0
      - fonttools==4.69.1
      - geoopt==0.5.1
      - huggingface-hub==2.10.0
      - jinja2==3.1.6
      - jsonschema==4.26.0
      - matplotlib==3.11.2
      - numpy==2.6.0
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pyworld==0.3.5
      - pyyaml==6.0.5
      - rapidfuzz==4.1.0
      - safetensors==0.8.0
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - setuptools==80.10.2
      - soundfile==0.14.0
      - soxr==1.2.0
      - threadpoolctl==3.8.0
      - torch==2.16.0
      - torchaudio==2.11.1
      - tqdm==4.70.2
      - transformers==5.27.1
      - webrtcvad-wheels==2.0.14.post1
      - xgboost-cpu==3.4.1
