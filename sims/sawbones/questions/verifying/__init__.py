"""The comparisons that `verify` makes between two runs."""
