"""The four engines: CPython itself, and one interpreter over numpy with three sources of dice."""
