"""The one suite of the course. Each file tests the exercise that it is named after."""
