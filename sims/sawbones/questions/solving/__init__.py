"""The parts of `solve`."""
