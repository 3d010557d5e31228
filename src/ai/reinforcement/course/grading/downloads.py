"""Tell the students apart in a class's download, as it comes from a teaching platform."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from ai.reinforcement.course.archives import (
    UNREADABLE,
    File,
    in_archive,
)
from ai.reinforcement.course.manifest import Course

_CANVAS_FILE = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
CANVAS = re.compile(rf"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+){_CANVAS_FILE}")
CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[^_]+)(?P<id>){_CANVAS_FILE}")
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<stem>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
CLASSROOM_ASSISTANT = re.compile(r".+-\d\d-\d\d-\d{4}(-\d\d){3}")
NOT_STUDENTS = re.compile(
    r"(?i)exercises|corrections|src|tests|(old|new|copy|backup|final|draft|v|version)[\W\d_]*"
)
CODE = ".py", ".py.txt", ".ipynb"


@dataclass
class Student:
    name: str
    platform: str = ""
    id: str = ""
    is_late: bool | None = None
    """It is None where the file names do not tell."""

    def answers_to(self, name: str) -> bool:
        return name.casefold() in (self.name.casefold(), self.id.casefold())


@dataclass
class Submission:
    student: Student
    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def split_class(
    files: list[File], title: str, course: Course, stack: ExitStack
) -> tuple[list[Submission], list[str]]:
    """Return one submission a student, and the names of the files that are nobody's and hold no
    code.
    """
    entries: dict[str, list[File]] = {}
    for file in files:
        entries.setdefault(file.path.parts[0], []).append(file)
    loose = {name: own[0] for name, own in entries.items() if _is_loose(own)}
    found = _moodle(entries) or _blackboard(loose) or _canvas(loose)
    left = {name: own for name, own in entries.items() if name not in found}
    strays = [name for name in left if name in loose and not loose[name].archive_suffix]
    strays = [name for name in strays if not name.lower().endswith(".pdf") or found]
    code = [name for name in left if name in loose and name.lower().endswith(CODE)]
    if code or ("exercises" in left and not found):
        raise ValueError(
            f"cannot tell whose {(code or ['exercises'])[0]} is: it lies in {title} itself, and "
            "its name follows no platform's pattern. Give each student a folder or an archive, or, "
            "if all this is one student's work, pass --student NAME"
        )
    left = {name: own for name, own in left.items() if name not in strays}
    if len(left) == 1 and not found:
        [(name, own)] = left.items()
        inside = []
        with suppress(*UNREADABLE):
            inside = in_archive(own[0], stack) if name in loose else _below(own)
        if inside and _is_a_class(inside, name, course):
            submissions, others = split_class(inside, name, course, stack)
            return submissions, strays + others
    submissions = list({id(each): each for each in found.values()}.values())
    for name, own in left.items():
        stem = name[: len(name) - len(own[0].archive_suffix)] if name in loose else name
        submissions.append(
            Submission(_on_github(stem, title), own if name in loose else _below(own))
        )
    return submissions, strays


def work_of(
    name: str, files: list[File], title: str, course: Course, stack: ExitStack
) -> Submission:
    """Return one student's files: their part if the files are a class's, and else all of them."""
    if _is_a_class(files, title, course):
        submissions, _ = split_class(files, title, course, stack)
        if own := [each for each in submissions if each.student.answers_to(name)]:
            return own[0]
        if len(submissions) > 1 and any(each.student.platform for each in submissions):
            raise ValueError(f"{title} is a whole class's download, and none of it is {name}'s")
    return Submission(Student(name), files)


def _is_loose(files: list[File]) -> bool:
    return len(files) == 1 and len(files[0].path.parts) == 1 and files[0].open is not None


def _below(files: list[File]) -> list[File]:
    return [file.at(*file.path.parts[1:]) for file in files if len(file.path.parts) > 1]


def _is_a_class(files: list[File], title: str, course: Course) -> bool:
    """A lone entry may be one student's work, or the whole class one folder deeper."""
    tops = {file.path.parts[0] for file in files}
    names = {file.path.name for file in files} | tops
    if any(pattern.fullmatch(name) for name in names for pattern in (MOODLE, BLACKBOARD)):
        return True
    if _canvas({file.path.name: file for file in files}) or _on_github(min(tops), title).id:
        return True
    if any(NOT_STUDENTS.fullmatch(top) or top.lower().endswith(CODE) for top in tops):
        return False
    holders = {file.path.parts[0] for file in files if file.archive_suffix or file.path.parts[1:]}
    if len(holders) == 1:
        return bool(below := _below(files)) and _is_a_class(below, min(holders), course)
    file_names = {exercise.file_name for exercise in course.exercises.values()}
    held = {
        (file.path.parts[0], "" if file.archive_suffix else file.path.name.lower())
        for file in files
    }
    counts = Counter(name for _, name in held if name in file_names or not name)
    return max(counts.values(), default=0) > 1


def _on_github(name: str, title: str) -> Student:
    """`gh classroom` makes SLUG-submissions/SLUG-LOGIN, and Classroom Assistant a dated folder."""
    if title.endswith("-submissions") and name.startswith(
        slug := title.removesuffix("submissions")
    ):
        return Student(name, "GitHub", name.removeprefix(slug))
    return Student(name, "GitHub", name) if CLASSROOM_ASSISTANT.fullmatch(title) else Student(name)


def _moodle(entries: dict[str, list[File]]) -> dict[str, Submission]:
    """Each of these functions gives the submission that each entry belongs to."""
    found, students = {}, dict[tuple[str, str], Submission]()
    for entry, files in entries.items():
        if match := MOODLE.fullmatch(entry):
            student = Student(match["name"], "Moodle", match["id"] or "")
            found[entry] = students.setdefault((student.name, student.id), Submission(student))
            is_flat = _is_loose(files)
            found[entry].files += (
                [files[0].at(match["file"] or entry)] if is_flat else _below(files)
            )
    return found


def _canvas(files: dict[str, File]) -> dict[str, Submission]:
    both = (CANVAS_ANONYMOUS.fullmatch(name) or CANVAS.fullmatch(name) for name in files)
    matches = [match for match in both if match]
    attachments = [match["attachment"] for match in matches if match["attachment"]]
    if len(set(attachments)) < len(attachments):
        return {}  # these numbers are something else, such as a date
    found, students = {}, dict[tuple[str, str], Submission]()
    for match in matches:
        student = Student(match["name"], "Canvas", match["id"] or "", False)
        own = found[match.string] = students.setdefault(
            (student.name, student.id), Submission(student)
        )
        own.student.is_late = own.student.is_late or bool(match["late"])
        own.files.append(files[match.string].at(match["file"] or match.string))
    return found


def _blackboard(files: dict[str, File]) -> dict[str, Submission]:
    matches = [match for name in files if (match := BLACKBOARD.fullmatch(name))]
    found, stems = {}, {match["stem"] for match in matches}
    for stem in stems:
        own = [match for match in matches if match["stem"] == stem]
        receipts = [files[match.string] for match in own if not match["file"]]
        login = _login(stem, stems, receipts)
        submission = Submission(Student(login, "Blackboard", login))
        *earlier, latest = sorted({match["time"] for match in own})
        if earlier:
            submission.notes += [
                f"Of {len(earlier) + 1} attempts, only that of {latest} is graded."
            ]
        for match in own:
            found[match.string] = submission
            if match["file"] and match["time"] == latest:
                submission.files.append(files[match.string].at(match["file"]))
    return found


def _login(stem: str, stems: Collection[str], receipts: list[File]) -> str:
    """The stem is ASSIGNMENT_LOGIN, and either may hold an underscore."""
    for receipt in receipts:
        first_line = receipt.read().decode(errors="replace").partition("\n")[0]
        if (login := re.search(r"\(([^()]+)\)\s*$", first_line)) and stem.endswith(login[1]):
            return login[1]
    cuts = (stem[: index + 1] for index, letter in enumerate(stem) if letter == "_")
    shared = [start for start in cuts if all(other.startswith(start) for other in stems)]
    return stem.removeprefix(shared[-1]) if shared else stem
