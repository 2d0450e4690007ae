# Snakemake reads this at every start. A killed job goes on from what it stored.
rerun-incomplete: true
