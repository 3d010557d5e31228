"""A user's own learner plays under the same conditions as the library's, in whatever style."""

import runpy
from pathlib import Path

import pytest
from PIL import Image

import ai.reinforcement as rl

ROOT = Path(__file__).parents[2]
AT_RANDOM = "model_based_Monte_Carlo", "model_free_Monte_Carlo", "sarsa", "qlearning"
TWO_STARTS = rl.MDPGrid("slip = 0.1\nS . .\n. ~ S\n. . G")


def solutions_of(*names):
    return [
        pytest.param(name, path, id=f"{name}-{path.stem}")
        for name in names
        for path in [
            ROOT / "corrections" / f"{name.lower()}.py",
            *sorted((ROOT / "tests" / "right_solutions" / name.lower()).glob("*.py")),
        ]
        if not path.stem.endswith("with_ic")  # icecream takes a millisecond a step
    ]


def compared(problem, name, function, **conditions):
    conditions = {"rounds": 6, "seeds": 1, "discount": 0.9} | conditions
    library, own = rl.compare(problem, name, mine={name: function}, **conditions).performances
    assert own.failure is None
    return library, own


@pytest.mark.parametrize("from_start", [False, True])
@pytest.mark.parametrize(("name", "path"), solutions_of(*AT_RANDOM))
def test_it_plays_the_librarys_episodes(name, path, from_start):
    library, own = compared(
        TWO_STARTS, name, runpy.run_path(str(path))[name], from_start=from_start
    )
    assert own.returns == pytest.approx(library.returns)
    assert own.errors[0, -1] == pytest.approx(library.errors[0, -1])


@pytest.mark.parametrize(
    ("name", "path"), solutions_of("qlearning_with_update", "expected_sarsa", "n_step_sarsa")
)
def test_a_learner_that_steers_is_held_to_the_starts_and_the_cuts(name, path):
    # Each move costs 1, and the goal is out of reach of three.
    corridor, function = rl.MDPGrid("S . . . . G"), runpy.run_path(str(path))[name]
    _, own = compared(corridor, name, function, from_start=True, max_steps=3)
    assert (own.returns.tolist(), own.nb_truncations) == ([[-3] * 6], 6)
    assert {state for (_, state), _ in own.qualities} <= {0, 1, 2}


@pytest.mark.parametrize(("name", "path"), solutions_of("qlearning"))
def test_a_cut_is_no_end(name, path):
    library, own = compared(TWO_STARTS, name, runpy.run_path(str(path))[name], max_steps=3)
    assert own.nb_truncations > 0
    assert own.qualities == pytest.approx(library.qualities)


def test_a_learner_that_never_bootstraps_gets_no_help_at_a_cut():
    source = (ROOT / "corrections/qlearning.py").read_text("utf-8")
    exec(source.replace("reward + discount * next_quality", "reward"), names := {"__name__": ""})
    library, own = compared(rl.MDPGame(), "qlearning", names["qlearning"], max_steps=1, rounds=300)
    assert own.qualities["in", "stay"] == pytest.approx(13 / 3, abs=0.2)
    assert own.errors[0, -1] > 3 * library.errors[0, -1]


@pytest.mark.parametrize(("name", "path"), solutions_of("sarsa", "qlearning"))
def test_a_live_environment_gets_one_episode_a_round(name, path):
    function = runpy.run_path(str(path))[name]
    library, own = compared(rl.load_problem("Blackjack-v1"), name, function, rounds=60)
    assert own.returns == pytest.approx(library.returns)


def test_a_function_that_plays_nothing_is_said_to():
    comparison = rl.compare(rl.MDPGame(), "sarsa", rounds=2, mine={"sarsa": lambda *_, **__: {}})
    assert "too few episodes" in comparison.performances[1].failure


def test_every_picture_shows_it(tmp_path):
    def pictures(quality):
        def sarsa(*arguments, **options):
            return dict.fromkeys(rl.sarsa(*arguments, **options), quality)

        comparison = rl.compare(rl.MDPGame(), "sarsa", rounds=3, seeds=4, mine={"sarsa": sarsa})
        assert "sarsa (mine): far worse" in comparison.notes[-1]
        for plot in rl.plot_errors, rl.plot_returns:
            _, (ax,) = rl.new_figure()
            assert "sarsa (mine)" in plot(comparison, ax).get_legend_handles_labels()[1]
        rl.animate_comparison(comparison, tmp_path / "a.gif")
        with Image.open(tmp_path / "a.gif") as animation:
            return animation.convert("RGB").tobytes()

    assert pictures(-50.0) != pictures(-90.0)
