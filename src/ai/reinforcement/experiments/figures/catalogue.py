"""Find a figure by its name. Each script has `run()`, which gives numbers, and `draw(numbers)`."""

from importlib import import_module

from matplotlib.figure import Figure

from ai.reinforcement._support.text import suggestion

NAMES = ("gambler", "random_walk", "windy", "cliff", "maximisation_bias", "dyna_maze")


def draw_figure(name: str) -> Figure:
    key = name.lower().replace("-", "_").replace("ization", "isation")
    if key not in NAMES:
        advice = suggestion(key, NAMES)
        raise ValueError(f"there is no figure {name!r}.{advice} They are: {', '.join(NAMES)}.")
    script = import_module(f"ai.reinforcement.experiments.figures.{key}")
    figure: Figure = script.draw(script.run())
    return figure
