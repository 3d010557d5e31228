"""From a solution to a report. `core.py` does that, and the rest serves it or wraps it."""
