"""Training graph networks in PyTorch."""
