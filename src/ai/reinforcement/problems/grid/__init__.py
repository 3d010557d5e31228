"""Grid problems, built from text drawings."""
