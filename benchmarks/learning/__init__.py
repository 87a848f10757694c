"""Training graph networks in PyTorch."""

import torch

# PyTorch 2.16 lacks this decorator, which PyTorch Geometric 2.8 uses on layers that are not timed.
vars(torch.jit).setdefault("script", lambda decorated: decorated)
