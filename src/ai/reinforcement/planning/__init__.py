"""Exact answers for a known MDP. Each is verified before it is returned."""
