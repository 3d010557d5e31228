"""A problem file is read as it was meant, or refused with the cause."""

import numpy as np
import pytest

import ai.reinforcement as rl

HEAD = "state,action,next_state,probability,reward"
SEMICOLONS, TABS = HEAD.replace(",", ";"), HEAD.replace(",", "\t")


@pytest.fixture
def load(tmp_path):
    def run(text, name="problem.txt", attribute="", **parameters):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return rl.load_problem(f"{tmp_path / name}{attribute}", **parameters)

    return run


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (f"{HEAD} (negative = cost)\na,x,b,1,-5\na,y,b,1,-9", -5),
        ("state,action,next_state,probability,Cost ($)\na,x,b,1,5\na,y,b,1,9", -5),
        (f"{SEMICOLONS}\na;bet;won;0.5;1.250\na;bet;lost;0.5;0", 0.625),
        (f"{SEMICOLONS}\na;bet;won;0,5;1,250\na;bet;lost;0,5;0", 0.625),
        (f"{SEMICOLONS}\na;bet;won;50%;1.000,0\na;bet;lost;50%;-250", 375),
        (f'{HEAD}\na,x,b,1,"1,250.5"', 1250.5),
        (f"{SEMICOLONS}\na;x;b;1;1 250", 1250),
        (f"{TABS}\na\tx\tb\t1\t1.125", 1.125),  # as export_to_csv writes it
        (f'{HEAD},notes\na,x,b,1,1,"two lines,\nof text"\na,y,b,1,2,', 2),
        (f"{HEAD},count\na,x,b,1,1,17\na,y,b,1,2,4", 2),
        (f'{HEAD}\na,x,"(0,1)",1,1\n"(0, 1)",x,b,1,2', 3),
        (f"{HEAD}\na,x,1,1,1\n1.0,x,b,1,2", 3),
        (f"{HEAD},done\na,x,b,1,1,0.0\nb,x,c,1,2,1.0", 3),
        (f"{HEAD},done\na,x,b,1,1,FALSCH\nb,x,c,1,2,WAHR", 3),
        ("SFFF, FHFH, FFFH, HFFG", 14 / 17),
        ("SFFF FHFH FFFH HFFG", 14 / 17),
        ("S,F,F,F\nF,H,F,H\nF,F,F,H\nH,F,F,G", 14 / 17),
        (str([list(row) for row in ("SFFF", "FHFH", "FFFH", "HFFG")]), 14 / 17),
        ("* = wall\n..*G\n.*..\nS...", -5),
    ],
)
def test_it_is_read_as_meant(load, text, value):
    mdp = load(text)
    assert rl.value_iteration(mdp).values[mdp.start] == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{HEAD} (cost)\na,x,b,1,5", "could hold rewards or costs"),
        (f"{SEMICOLONS}\na;bet;won;50%;1.000\na;bet;lost;50%;-250", "line 2: .*'1.000' is ambig"),
        (f"{SEMICOLONS}\na;bet;won;0,5;1.250\na;bet;lost;0,5;0", "line 2: .*'1.250' is ambig"),
        (f"{TABS}\na\tx\tb\t1\t2.500", "line 2: .*ambiguous"),
        (f'{HEAD}\na,x,b,1,"1,5.2"', "line 2: .*not a number"),
        (f'{HEAD},notes\na,x,b,1,1,"oops\na,y,b,1,2,', 'line 2: .*" that is not closed'),
        (f'{HEAD},notes\na,x,b,1,1,"oops\na,y,b,1,2,5"\na,z,b,1,0', "line 2: .*not closed"),
        (f"{HEAD},notes\na,x,b,1,-0,5", "line 2: -0,5 could be one reward"),
        (f"{HEAD},source of it\na,x,b,1,3\na,y,b,1,2,5", "line 3: 2,5 could be one reward"),
        (f'{HEAD}\na,x,"[0,1]",1,1\n"(0,1)",x,b,1,2', "differs from .* in punctuation"),
        (f"{HEAD}\na,x,01,1,1\n1,x,b,1,2", "'01' differs from '1'"),
        (f"{HEAD},done\na,x,bb,1,1,False\nb,x,c,1,2,True", "line 2: .*'bb' has no row"),
        (f"{HEAD},done\na,x,bb,1,1,\nb,x,c,1,2,x", "line 2: .*'bb' has no row"),
        (f"{HEAD},done\na,x,b,1,1,maybe", "line 2: done must be true or false"),
        ("SFFFFHFHFFFHHFFG", "one row of 16 cells"),
        ("..*G\n.*..\nS...", r"add the line '\* = wall'"),
        pytest.param(("." * 3_000 + "\n") * 3_000, "9,000,000 cells, and the limit", id="grid"),
        pytest.param(("F" * 3_000 + "\n") * 3_000, "9,000,000 cells, and the limit", id="lake"),
    ],
)
def test_it_is_refused(load, text, words):
    with pytest.raises(ValueError, match=words):
        load(text)


def test_a_table_of_gymnasium_by_itself(load):
    source = """
P = {end: {0: [(1.0, end, 0.0, True)]} for end in (0, 2)}
P[1] = {0: [(0.3, 0, 0.0, True), (0.7, 2, 1.0, True)]}
"""
    mdp = load(source, "a.py", ":P")
    assert (mdp.start, rl.value_iteration(mdp).values) == (1, {0: 0, 1: 0.7, 2: 0})
    assert not mdp.actions_from_state(0)


def test_a_lake_as_lists_in_python(load):
    mdp = load("desc = [list('SF'), list('HG')]", "a.py", ":desc", is_slippery="no")
    assert rl.value_iteration(mdp, 0.5).values[0] == 0.5


def test_lists_by_state_with_an_action_missing(load):
    source = "pair = [[[1, 0], [0, 1]], [[0, 1], None]], [[[0.5, 0], [0, 0]], [[0, 2], None]]"
    with pytest.raises(ValueError, match="--axes state,action,next_state"):
        load(source, "a.py", ":pair")
    mdp = load(source, "a.py", ":pair", axes="state,action,next_state")
    assert rl.value_iteration(mdp, 0.5).values == pytest.approx({0: 2, 1: 4})
    assert mdp.actions_from_state(1) == {0}


def test_every_order_of_the_axes_gives_the_same_problem():
    draw = np.random.default_rng(0)
    P, R = draw.dirichlet([1] * 3, (2, 3)), draw.random((2, 3, 3))
    available = [[True, False], [True, True], [False, True]]
    right = repr(rl.MDPFromArrays(P, R, available=available))
    assert len(right.splitlines()) == 5
    for order, axes in ((1, 0, 2), None), ((1, 2, 0), "state,next_state,action"):
        mdp = rl.MDPFromArrays(
            P.transpose(order), R.transpose(order), axes=axes, available=available
        )
        assert repr(mdp) == right
