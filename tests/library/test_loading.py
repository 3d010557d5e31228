"""Problems as people have them."""

import numpy as np
import pytest
from scipy import sparse

import ai.reinforcement as rl

# The forest of pymdptoolbox's documentation, and its published values at discount 0.9.
FOREST_P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1.0, 0, 0]] * 3])
FOREST_R = np.array([[0.0, 0], [0, 1], [4, 2]])
FOREST_VALUES = {0: 26.244, 1: 29.484, 2: 33.484}
DICE = """\
state,action,next_state,probability,reward
in,stay,in,2/3,4
in,stay,out,1/3,5
in,quit,out,1,10
"""
WALK = """
import gymnasium, numpy as np
class Walk(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(0, 3, (1,), int)
    action_space = gymnasium.spaces.Discrete(2)
    def reset(self, *, seed=None, options=None):
        self.place = 0
        return np.array([0]), {}
    def step(self, action):
        self.place += action
        return np.array([self.place]), -1, self.place == 3, False, {}
gymnasium.register("Walk-v0", Walk)
"""


@pytest.fixture
def load(tmp_path):
    def run(content, name="problem.txt", **parameters):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return rl.load_problem(str(tmp_path / name), **parameters)

    return run


def value(mdp, discount=1.0):
    return rl.value_iteration(mdp, discount).values[mdp.start]


@pytest.mark.parametrize(
    "as_given", [np.array, np.ndarray.tolist, lambda P: [*map(sparse.csr_matrix, P)]]
)
def test_arrays(as_given):
    by_transition = as_given(np.repeat(FOREST_R.T[:, :, None], 3, axis=2))
    for R in FOREST_R, by_transition:
        values = rl.value_iteration(rl.MDPFromArrays(as_given(FOREST_P), R), 0.9).values
        assert values == pytest.approx(FOREST_VALUES)


def test_rewards_by_state_and_an_absorbing_state():
    mdp = rl.MDPFromArrays([[[0.5, 0.5], [0, 1]]], [3, 0])
    assert (value(mdp), mdp.actions_from_state(1)) == (6, set())
    assert rl.MDPFromArrays([[[0.5, 0.5], [0, 1]]], [3, 1]).actions_from_state(1) == {0}


@pytest.mark.parametrize(
    ("P", "R", "words"),
    [
        (FOREST_P.transpose(1, 2, 0), FOREST_R, "give the axes"),
        (FOREST_P, FOREST_R.T, "R.T"),
        (FOREST_P * 1.5, FOREST_R, "state 0, action 0: probabilities sum to 1.5"),
        (FOREST_P * [[[1]], [[0]]], FOREST_R, "state 0, action 1: probabilities sum to 0"),
        (FOREST_P, FOREST_R * np.nan, "reward nan"),
    ],
)
def test_bad_arrays(P, R, words):
    with pytest.raises(ValueError, match=words):
        rl.MDPFromArrays(P, R)


@pytest.mark.parametrize("name", ["tram", "4x3", "lake"])
def test_exports_keep_the_values(name, tmp_path):
    mdp = rl.load_problem(name)
    right = list(rl.value_iteration(mdp, 0.9).values.values())
    for is_sparse in False, True:
        again = rl.MDPFromArrays(*rl.export_to_arrays(mdp, sparse=is_sparse))
        assert list(rl.value_iteration(again, 0.9).values.values()) == pytest.approx(right)
    for path in tmp_path / "a.csv", tmp_path / "a.tsv":
        rl.export_to_csv(mdp, path)
        assert value(rl.load_problem(path), 0.9) == pytest.approx(value(mdp, 0.9))


@pytest.mark.parametrize(
    "text",
    [
        DICE,
        "\ufeff" + DICE.replace("\n", "\r\n\r\n").replace(",", "\t"),
        "The dice game;;\n\n"
        + DICE.replace(",", ";").replace("1/3", "33,33333333%").replace("10", "10,0"),
        "note,R,Prob,To,Action,From\n,4,1/3,in,stay,in\n,4,1/3,in,stay,in\n"
        ",5,1/3,out,stay,in\nx,10,1,out,quit,in\n,0,1,out,wait,out",
    ],
)
def test_transitions_as_a_spreadsheet_saves_them(load, text):
    mdp = load(text)
    assert (value(mdp), mdp.actions_from_state("out")) == (pytest.approx(13), set())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (DICE.replace("probability", "weight"), "no column for the probability"),
        (DICE.replace("reward", "reward,payoff"), "'reward' and 'payoff' could each be the reward"),
        (DICE.replace(",4", ",four"), "line 2: the reward 'four' is not a number"),
        (DICE.replace(",10", ',"1,000"'), "line 4: the reward '1,000' is ambiguous"),
        (DICE.replace("stay,in", "stay,In"), "line 2: 'In' differs from 'in' in letter case"),
        (DICE.replace("in,quit", ",quit"), "line 4: the state is blank"),
        (DICE.replace("2/3", "0.6"), "state 'in', action 'stay': probabilities sum to 0.93"),
        (DICE.encode("utf-16"), "save it as UTF-8"),
        (DICE.partition("\n")[2], "looks like a table"),
        (b"PK\x03\x04\xff", "Excel workbook.*A problem file is"),
        ('{"a": 1}', "looks like JSON"),
        ("", "an empty file"),
        ("SFF\nHG", "row 2 of this lake"),
    ],
)
def test_a_bad_file_is_told_why(load, content, words):
    with pytest.raises(ValueError, match=words):
        load(content)


def test_a_lake_map_means_that_lake_unless_it_defines_f(load):
    for text in "SFFF\nFHFH\nFFFH\nHFFG\n", '["SFFF", "FHFH",\n "FFFH", "HFFG"]':
        assert value(load(text)) == pytest.approx(14 / 17)
    assert value(load("sfg", is_slippery="no")) == 1
    assert value(load("F = floor\nSFG")) == -2


def test_numbers_are_exits_unless_they_are_symbols(load):
    rows = ". . . . .\n8 S . . 10\n-100 -100 -100 -100 -100\n"
    assert value(load(f"{rows}cost = 0\nslip = 0.2\nedges = bump"), 0.9) == pytest.approx(
        5.58742, abs=1e-5
    )
    assert value(load("S . 0.5")) == -1.5
    assert value(load("1 = cost 3\nS 11 G")) == -7


def test_an_environment_of_the_users_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "nothing")  # so that the path is put back
    (tmp_path / "my_walk.py").write_text(WALK, encoding="utf-8")
    for name in "my_walk:Walk-v0", "my_walk.py:Walk", "my_walk.py:Walk-v0":
        comparison = rl.compare(rl.load_problem(name), "qlearning", rounds=30, seeds=1)
        assert comparison.performances[0].qualities[(2,), 1] == -1


def test_a_problem_prints_itself():
    assert "'in', 'quit' -> 'out' with reward 10" in str(rl.MDPGame())
    assert "S . ~ ~" in repr(rl.MDPSwampIsle())
    assert len(repr(rl.MDPMagicTram(2, 10**9)).splitlines()) == 22


def test_rewards_may_be_a_matrix():
    mdp = rl.MDPFromArrays(FOREST_P, FOREST_R.view(np.matrix))
    assert rl.value_iteration(mdp, 0.9).values == pytest.approx(FOREST_VALUES)
    with pytest.raises(ValueError, match=r"as in \[1\]"):
        rl.MDPFromArrays(FOREST_P, FOREST_R, starts=1)


def test_a_lake_may_come_with_the_name_that_it_had_in_python(tmp_path):
    (path := tmp_path / "lake.txt").write_text('desc = ["SFF", "FHG"]', encoding="utf-8")
    assert rl.load_problem(path).layout.rows == ["S..", ".HG"]


def test_an_attribute_that_is_only_named_p_is_no_table(tmp_path):
    source = WALK.replace("    def reset", "    P = 3.5\n    def reset")
    (path := tmp_path / "priced.py").write_text(source, encoding="utf-8")
    assert isinstance(rl.load_problem(f"{path}:Walk"), rl.LiveProblem)


@pytest.mark.parametrize(
    ("new", "old"),
    [(", *, seed=None, options=None", ""), ("[0]), {}", "[0])"), ("3, False, {}", "3, {}")],
)
def test_a_class_for_the_old_gym_is_told_what_changed(tmp_path, new, old):
    (path := tmp_path / "old.py").write_text(WALK.replace(new, old), encoding="utf-8")
    with pytest.raises(ValueError, match="old Gym"):
        rl.compare(rl.load_problem(f"{path}:Walk"), rounds=1, seeds=1)
