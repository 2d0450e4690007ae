"""The workflow's stages: plain functions from Parquet files and settings to Parquet files.

`convert` and `features` only keep the books. What decides a sample or a feature lives in modules
that a shelf's recipe digests, so editing these two stages reruns their jobs but recomputes no row.
"""
