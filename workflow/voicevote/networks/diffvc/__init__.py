"""The conversion network of Diff-VC (Popov et al. 2022). Log-mels are batch x 80 x time.

Norms and attention span a whole log-mel, padding included, so only equal lengths share a batch.
"""
