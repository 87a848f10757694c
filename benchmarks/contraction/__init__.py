"""The code behind the command `networks`; see docs/measurements.md."""
