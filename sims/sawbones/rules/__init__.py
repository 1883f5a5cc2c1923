"""The built-in rule sets, written in the public rule language."""
