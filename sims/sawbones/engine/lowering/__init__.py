"""Turns the syntax tree of a rule into the handful of operations that the interpreter runs."""
