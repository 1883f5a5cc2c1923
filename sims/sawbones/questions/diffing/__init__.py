"""The parts of `diff`."""
