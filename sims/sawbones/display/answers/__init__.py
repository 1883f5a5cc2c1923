"""The wording of each answer, in a module named after the one that defines the answer."""
