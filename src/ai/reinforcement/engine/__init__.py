"""Rounds, episodes, step limits, progress and compilation, shared by every learner."""
