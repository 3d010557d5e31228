"""One learner a file. Each states its update rule, and leaves the episodes to the engine."""
