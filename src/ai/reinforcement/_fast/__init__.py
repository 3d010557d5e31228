"""Long runs on the stock environment and policies: numbered tables, and Numba if it is there.

It gives the same numbers as `learners/training.py`. You do not need it to understand an algorithm.
"""
