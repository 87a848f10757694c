"""Holds the compiler against a plain interpreter, on random programs. See docs/testing.md."""
