"""What the questions share: running variants, picking values to try, and the change between two figures."""
