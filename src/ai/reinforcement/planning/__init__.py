"""Exact answers for a known MDP, on SciPy sparse matrices."""
