"""The interpreter: runs a lowered program over numpy columns."""
