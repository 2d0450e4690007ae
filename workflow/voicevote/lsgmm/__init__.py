"""Whether diffusion models disentangle, on latent-subspace Gaussian mixtures (LSGMM).

Samples are columns, as in the equations: a tensor is (runs...) x dimensions x samples. Independent
runs lie along its leading axes, which are widths, schedules and datasets, and which broadcast.
"""

PARTS = ("subspaces", "conversions", "plane", "flow", "votes")  # each is a module, and a job
TABLES = ("subspace_error", "conversion", "flow", "votes", "ensemble", "counterexample")
MODELS = ("unconditional", "conditional")
DIMENSIONS = 5  # of the content, and of the speaker
