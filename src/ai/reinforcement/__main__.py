"""`python -m ai.reinforcement` is `ai-rl`."""

from ai.reinforcement.course.cli import main

if __name__ == "__main__":
    main()
