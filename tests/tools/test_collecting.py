"""A class's download is taken as it comes, and each student's files as they were handed in."""

import json
from contextlib import ExitStack
from dataclasses import astuple

import pytest

from ai.reinforcement.course.archives import files_of
from ai.reinforcement.course.grading.downloads import Student, split_class
from ai.reinforcement.course.grading.records import name_apart
from ai.reinforcement.course.grading.submissions import read_submission

from .handing_in import RIGHT, WRONG, hand_in
from .our_course import COURSE, EXERCISES

STUB = EXERCISES["sarsa"].statement.stub
ATTEMPT = "_attempt_2026-10-01-23-11-05"
MOODLE = {
    "Bo Lee_124_assignsubmission_file/sarsa.py": "1",
    "Bo Lee_124_assignsubmission_onlinetext/onlinetext.html": "",
    "Zoé_7_assignsubmission_file_/qlearning.py": "2",
    "Al Ng_9_assignsubmission_file_sarsa.py": "3",
}
FROM_MOODLE = {
    ("Bo Lee", "Moodle", "124", None): {"sarsa.py": b"1"},
    ("Zoé", "Moodle", "7", None): {"qlearning.py": b"2"},
    ("Al Ng", "Moodle", "9", None): {"sarsa.py": b"3"},
}
DOWNLOADS = {
    "canvas": (
        {
            "doejane_1001_501_sarsa-1.py": "1",
            "doejane_1001_503_helpers-1.py": "2",
            "leebo_LATE_1002_502_qlearning.py": "3",
            "leebo_1003_text.html": "",
            "LATE_anon_Xy3k1_504_sarsa.py": "4",
        },
        {
            ("doejane", "Canvas", "1001", False): {"sarsa.py": b"1", "helpers.py": b"2"},
            ("leebo", "Canvas", "1002", True): {"qlearning.py": b"3"},
            ("leebo", "Canvas", "1003", False): {},
            ("anon_Xy3k1", "Canvas", "", True): {"sarsa.py": b"4"},
        },
    ),
    "blackboard": (
        {
            f"HW_1_j_doe{ATTEMPT}.txt": "Name: Jane Doe (j_doe)\r\nAssignment: HW_1",
            f"HW_1_j_doe{ATTEMPT}_sarsa.py": "1",
            "HW_1_j_doe_attempt_2026-09-30-10-00-00_sarsa.py": "old",
            f"HW_1_bo{ATTEMPT}_sarsa.py": "2",
        },
        {
            ("j_doe", "Blackboard", "j_doe", None): {"sarsa.py": b"1"},
            ("bo", "Blackboard", "bo", None): {"sarsa.py": b"2"},
        },
    ),
    "moodle": (MOODLE, FROM_MOODLE),
    "moodle, deeper": ({f"RL/HW 1/{name}": text for name, text in MOODLE.items()}, FROM_MOODLE),
    "github": (
        {"hw-1-submissions/hw-1-a-b/exercises/sarsa.py": "1"},
        {("hw-1-a-b", "GitHub", "a-b", None): {"sarsa.py": b"1"}},
    ),
    "folders, deeper": (
        {"class/ann/sarsa.py": "1", "class/bo/sarsa.py": "2", "roster.csv": ""},
        {("ann", "", "", None): {"sarsa.py": b"1"}, ("bo", "", "", None): {"sarsa.py": b"2"}},
    ),
    "one student": (
        {"ann/old/sarsa.py": "1", "ann/new/sarsa.py": "1"},
        {("ann", "", "", None): {"sarsa.py": b"1"}},
    ),
}


def students_in(source):
    with ExitStack() as stack:
        submissions, _ = split_class(files_of(source, stack), source.name, COURSE, stack)
        return {astuple(s.student): read_submission(s.files, COURSE).files for s in submissions}


def contents_of(entry):
    with ExitStack() as stack:
        return read_submission(files_of(entry, stack), COURSE)


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_one_row_a_student(tmp_path, layout):
    files, right = DOWNLOADS[layout]
    assert students_in(hand_in(tmp_path / "folder", files)) == right
    assert students_in(hand_in(tmp_path / "outer" / "download.zip", files)) == right
    if layout != "one student":
        assert students_in(tmp_path / "outer") == right


def test_dates_in_names_are_not_taken_for_canvas(tmp_path):
    for name in "ann", "bo":
        hand_in(tmp_path / f"hw_2026_10_{name}.zip", {"sarsa.py": name})
    assert len(students_in(tmp_path)) == 2


@pytest.mark.parametrize("files", [{"sarsa.py": "", "sarsa (1).py": ""}, {"exercises/a.py": ""}])
def test_files_that_cannot_be_told_apart_stop_the_run(tmp_path, files):
    with pytest.raises(ValueError, match="cannot tell whose"):
        students_in(hand_in(tmp_path / "class", files))


def test_names_suit_any_system_and_differ():
    students = [Student(name) for name in ("ann ", "Ann", "grades.csv", "a:b", "NUL", "..")]
    name_apart(students, {})
    assert [each.name for each in students] == ["ann", "Ann_", "grades.csv_", "a_b", "NUL_", "_"]


@pytest.mark.parametrize(
    "files",
    [
        {"sarsa.py": STUB, "sarsa (1).py": RIGHT},
        {"sarsa_jdoe.py": RIGHT, "sarsa_with_update.py": "x = 1"},
        {"sarsa.py": STUB, "hw1.py": RIGHT},
        {"sarsa-0b5e8a52-7c1d-4f7e-9a51-3c2d1e0f9a88.py": RIGHT},
    ],
)
def test_work_under_another_name_is_graded_with_a_note(tmp_path, files):
    contents = contents_of(hand_in(tmp_path / "ann", files))
    assert (contents.files["sarsa.py"], len(contents.notes)) == (RIGHT.encode(), 1)


def test_a_notebook_gives_its_definitions_and_not_its_trials(tmp_path):
    cells = ["%pip install x", "RATE = 2\nq = 1", "def sarsa(q):\n    return RATE", "q = sarsa(0)"]
    notebook = {"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]}
    contents = contents_of(hand_in(tmp_path / "ann", {"sarsa.ipynb": json.dumps(notebook)}))
    assert contents.files == {"sarsa.py": b"RATE = 2\ndef sarsa(q):\n    return RATE\n"}


def test_a_tar_archive_with_a_package_of_helpers(tmp_path):
    files = {"exercises/sarsa.py": "1", "exercises/util/a.py": "2", "exercises/backups/b.py": ""}
    hand_in(tmp_path / "ann" / "hw1.tar.gz", files)
    assert contents_of(tmp_path / "ann").files == {"sarsa.py": b"1", "util/a.py": b"2"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"sarsa.py": WRONG, "sarsa-1.py": RIGHT}, "they differ"),
        ({"hw.7z": "7z"}, "a .7z archive cannot be opened"),
        ({"sarsa.py": RIGHT.encode("utf-16")}, "UTF-16"),
        ({"sarsa.py": "#" * (2**20 + 1)}, "larger than 1 MB"),
    ],
)
def test_what_cannot_be_graded_is_named(tmp_path, files, words):
    contents = contents_of(hand_in(tmp_path / "ann.zip", files))
    assert "sarsa.py" not in contents.files
    assert words in " ".join([*contents.notes, *contents.faults.values()])


def test_a_whole_clone_a_stub_and_a_copy_do_not_hide_the_work(tmp_path):
    files = {"c/exercises/sarsa.py": STUB, "c/corrections/sarsa.py": RIGHT, "sarsa.py": WRONG}
    files |= {"c/src/ai/reinforcement/learners/sarsa.py": "", "copy/sarsa.py": WRONG}
    contents = contents_of(hand_in(tmp_path / "student", files | {"util.py": "x = 1"}))
    assert contents.files == {"sarsa.py": WRONG.encode(), "util.py": b"x = 1"}
    assert "c/exercises/sarsa.py" in contents.notes[0]
