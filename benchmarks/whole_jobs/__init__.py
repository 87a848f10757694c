"""Factorisations, decompositions and files, beside Python's libraries for them."""
