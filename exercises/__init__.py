"""Your work goes here. Run `ai-rl` to see what to do next."""
