"""One learner a file. Read `qlearning.py`, then `agent.py`, then the loop in `training.py`."""
