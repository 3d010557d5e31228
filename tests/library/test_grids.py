import pytest

import ai.reinforcement as rl

DRAWING = "slip = 0.2\nW = cost 5\nS . W\n. # G\n"


def test_russell_and_norvigs_world():
    values = rl.value_iteration(rl.MDPFourByThree()).values
    published = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388, 0]
    assert list(values.values()) == pytest.approx(published, abs=5e-4)


@pytest.mark.parametrize(("grid", "value"), [(rl.MDPCliff, -13), (rl.MDPWindy, -15)])
def test_the_shortest_paths_of_the_book(grid, value):
    assert rl.value_iteration(grid()).values[grid().start] == value


def test_moves():
    swamp, cliff = rl.MDPSwampIsle(0.25), rl.MDPCliff()
    assert swamp.actions_from_state((0, 0)) == {"S", "E"}
    assert swamp.outcomes_from_state_and_action((1, 1), "S") == {
        (2, 1): (0.75, -20),
        (1, 1): (0.25, -20),
    }
    assert cliff.outcomes_from_state_and_action((2, 5), "S") == {(3, 0): (1, -100)}
    assert rl.MDPWindy().outcomes_from_state_and_action((4, 8), "W") == {(3, 7): (1, -1)}
    assert rl.MDPGrid("cost = 0\nG = end 3\nSG").outcomes_from_state_and_action((0, 0), "E") == {
        (0, 1): (1, 3)
    }


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + DRAWING.replace("\n", "\r\n"),
        DRAWING.replace("\n", "  \n\n"),
        DRAWING.replace(" ", "\t"),
        DRAWING.lower(),
        DRAWING.upper(),
        "// mine\nS.W\n.#G // the goal\nslip=1/5\nW=cost 5",
    ],
)
def test_a_drawing_as_people_save_it(saved, tmp_path):
    (tmp_path / "grid.txt").write_bytes(saved.encode())
    qualities = rl.value_iteration(rl.MDPGrid.from_file(tmp_path / "grid.txt")).qualities
    assert qualities == rl.value_iteration(rl.MDPGrid(DRAWING)).qualities


@pytest.mark.parametrize(
    ("drawing", "message"),
    [
        ("S . .\n\n. G", "line 3, column 4: this row has 2 cells"),
        ("S .\n. G .", "line 2, column 5: this row has 3 cells"),
        ("S . ?\n. . G", "line 1, column 5: unknown character '?'"),
        ("slipp = 0.1\nSG", "line 1, column 1: unknown setting 'slipp'; did you mean 'slip'"),
        ("slip = 0,1\nSG", "line 1, column 8: '0,1' is not a number"),
        ("slip = 2\nSG", "line 1, column 8: slip must be from 0 to 1"),
        ("cost = 1\ncost = 2\nSG", "line 2, column 1: 'cost' was already set"),
        ("SG\nwind = 1", "line 2, column 1: wind has 1 numbers for 2 columns"),
        ("x = lava\nSG", "line 1, column 5: unknown kind of cell 'lava'"),
        (". G", "no start"),
        ("S # G", "walled in"),
        ("", "no row"),
    ],
)
def test_a_fault_is_located(drawing, message):
    with pytest.raises(ValueError, match=message.replace("?", r"\?")):
        rl.MDPGrid(drawing)
