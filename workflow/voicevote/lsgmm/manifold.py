"""What the study takes from geoopt."""

from unittest.mock import patch

# geoopt still asks for torch's removed compiler. Its functions compute the same without.
with patch("torch.jit.script", lambda function: function, create=True):
    from geoopt import ManifoldParameter, Stiefel
    from geoopt.optim import RiemannianAdam

__all__ = ["ManifoldParameter", "RiemannianAdam", "Stiefel"]
