"""Look into a failed test, by running the student's code again. `explain.py` is the way in."""
