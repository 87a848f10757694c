"""The code behind the command `hunt`; see docs/testing.md."""
