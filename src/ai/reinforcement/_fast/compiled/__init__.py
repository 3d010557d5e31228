"""All that only Numba needs. Nobody has to read it to follow an algorithm."""
