"""Halley on a GPU, beside cuSPARSE."""
