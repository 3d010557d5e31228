"""The built-in problems, drawn grids, and the reading of a user's own."""
