"""Code written for SciPy's sparse arrays, given Halley's Tensors."""
