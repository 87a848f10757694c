"""The libraries that Halley is compared with. This package runs in the peers' conda environment."""
