"""Factorisations, decompositions and files, beside the Python libraries that people use for them."""
