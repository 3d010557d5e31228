"""The dice game: take 10 and leave, or stay and risk being thrown out."""

from ai.reinforcement.tabular_mdp import MDPFromMapping


class MDPGame(MDPFromMapping):
    def __init__(self) -> None:
        super().__init__(
            {
                "in": {
                    "stay": {"in": (2 / 3, 4.0), "out": (1 / 3, 5.0)},
                    "quit": {"out": (1.0, 10.0)},
                },
                "out": {},
            }
        )
