"""Stubs, checking, hints and grading."""
