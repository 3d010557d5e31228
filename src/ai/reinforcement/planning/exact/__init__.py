"""Prove the result of a planner's loop, or finish the work when the loop cannot prove it."""
