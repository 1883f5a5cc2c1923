"""The charts of each kind of answer. One that `questions/sweep.py` defines is drawn by `sweep.py` here."""
