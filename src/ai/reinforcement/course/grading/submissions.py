"""Find a student's exercise files among all that they handed in.

Only the Python files that are needed are read, each up to a limit.
"""

import codecs
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ai.reinforcement.course.archives import UNREADABLE, File, in_archive
from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.functions import outline, unwritten
from ai.reinforcement.course.grading.downloads import CODE
from ai.reinforcement.course.grading.notebooks import definitions_in
from ai.reinforcement.course.manifest import Course

MAX_ARCHIVES = 20
MAX_FILES = 200
MAX_NOTEBOOK = 50 << 20
# By browsers, teaching platforms and editors.
RENAMED = r"( ?\(\d+\)|[ -]\d+|-[\da-f-]{36}|( -)? copy|\.py)*\.py(\.txt)?"


@dataclass
class Contents:
    files: dict[str, bytes] = field(default_factory=dict)
    """The exercise files and the helper modules, by their path within `exercises/`."""
    faults: dict[str, str] = field(default_factory=dict)
    """Why an exercise that was handed in cannot be graded, by exercise name."""
    notes: list[str] = field(default_factory=list)


def read_submission(files: list[File], course: Course) -> Contents:
    contents = Contents()
    with ExitStack() as stack:
        sources = _sources(files, stack, contents.notes)
        named = {
            name: [file for file in sources if re.fullmatch(name + RENAMED, file.path.name, re.I)]
            for name in course.exercises
        }
        claimed = {file.path for own in named.values() for file in own}
        others = {}
        for file in [file for file in sources if file.path not in claimed][:MAX_FILES]:
            try:
                others[file.path] = _code_of(file)
            except UNREADABLE as error:
                contents.notes.append(f"{file.path} could not be read: {error}.")
        homes: set[PurePosixPath] = set()
        for name, exercise in course.exercises.items():
            try:
                versions = {file.path: file.read() for file in named[name]}
            except UNREADABLE as error:
                contents.faults[name] = f"{exercise.file_name} could not be read: {error}."
                continue
            if others and not any(map(_is_work_on(exercise), versions.values())):
                versions |= _by_content(exercise, others)
            if versions:
                homes |= {path.parent for path in versions}
                _choose(exercise, versions, contents)
    for home in sorted(homes, reverse=True):
        beside = (path for path in others if path.is_relative_to(home) and path.suffix == ".py")
        for path in sorted(beside, key=lambda path: len(path.name)):
            helper = path.relative_to(home).with_name(re.sub(f"{RENAMED}$", ".py", path.name))
            is_importable = all(part.isidentifier() for part in helper.with_suffix("").parts)
            if is_importable and helper.as_posix() != "__init__.py":
                contents.files.setdefault(helper.as_posix(), others[path])
    return contents


def _code_of(file: File) -> bytes:
    is_notebook = file.path.suffix.lower() == ".ipynb"
    return definitions_in(file.read(MAX_NOTEBOOK)).encode() if is_notebook else file.read()


def _is_work_on(exercise: Exercise) -> Callable[[bytes], bool]:
    stub = outline(exercise.statement.stub)
    return lambda content: outline(content) != stub or bool(exercise.answers_in(content))


def _by_content(
    exercise: Exercise, files: dict[PurePosixPath, bytes]
) -> dict[PurePosixPath, bytes]:
    """Return the files that define what the exercise asks for. One with its own name wins."""
    required = "|".join(exercise.required_names[-1:]).encode()
    found = {
        path: content
        for path, content in files.items()
        if re.search(rb"^(def|class) +(%b)\b" % required, content, re.MULTILINE)
        and required.decode() not in unwritten(content)
    }
    return {path: found[path] for path in found if exercise.name in path.stem.lower()} or found


def _choose(exercise: Exercise, versions: dict[PurePosixPath, bytes], contents: Contents) -> None:
    distinct = {
        content.replace(b"\r\n", b"\n"): path for path, content in reversed(versions.items())
    }
    worked = (
        [*distinct]
        if len(distinct) == 1
        else list(filter(_is_work_on(exercise), distinct)) or [*distinct][:1]
    )
    chosen, names = distinct[worked[0]], " and ".join(map(str, versions))
    if len(worked) > 1:
        contents.faults[exercise.name] = (
            f"{names} are each a candidate for {exercise.file_name}, and they differ. "
            "Keep only the one to be graded."
        )
    elif worked[0].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        contents.faults[exercise.name] = f"{chosen} is saved as UTF-16. Python needs UTF-8."
    else:
        contents.files[exercise.file_name] = worked[0]
        if len(versions) > 1:
            contents.notes.append(
                f"{names} are each a candidate for {exercise.file_name}. {chosen} "
                "was graded: any other is a copy of it, or the bare stub."
            )
        elif chosen.name.lower() != exercise.file_name:
            contents.notes.append(f"{chosen} is taken for {exercise.file_name}.")


def _sources(files: list[File], stack: ExitStack, notes: list[str]) -> list[File]:
    files, nb_opened = list(files), 0
    is_one_archive = len(files) == 1
    for file in files:  # which grows as archives are opened
        if file.archive_suffix and (nb_opened := nb_opened + 1) > MAX_ARCHIVES:
            notes.append(f"{file.path} and any later archive are not opened: there are too many.")
            break
        try:
            home = () if is_one_archive and nb_opened == 1 else file.path.parts
            inside = in_archive(file, stack) if file.archive_suffix else []
            files += [each.at(*home, *each.path.parts) for each in inside]
        except UNREADABLE as error:
            notes.append(f"{file.path} is not a readable zip or tar archive: {error}.")
    sources = [file for file in files if file.open and file.path.name.lower().endswith(CODE)]
    if any(file.archive_suffix for file in files) and not sources and not notes:
        notes.append("The archive holds no Python file.")
    # A whole clone also holds the corrections and the library, under the same file names.
    roots = {file.path.parent.parent for file in sources if file.path.parent.name == "exercises"}
    theirs = "corrections", "src/ai", "tests", "benchmarks", "exercises/backups"
    ignored = [root / name for root in roots for name in theirs] + [PurePosixPath("backups")]
    return [file for file in sources if not any(map(file.path.is_relative_to, ignored))]
