"""Tables to paste into a paper, as CSV, Parquet, Markdown and LaTeX."""

TABLES = ["overview", "per_fold", "scores"]
FORMATS = ["parquet", "csv", "md", "tex"]
