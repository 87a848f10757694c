"""Random programs with their inputs."""
