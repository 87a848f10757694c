"""The code behind the command `networks`; see docs/performance.md."""
