"""Find a student's exercise files, in a folder or a zip as it was really handed in.

Nothing is unpacked: only the Python files that are needed are read, each up to a limit, and they
are written under names of our choosing. So a zip can neither escape nor fill the disk.
"""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from unicodedata import normalize

from ai.reinforcement.course.exercise import Exercise
from ai.reinforcement.course.manifest import Course

MAX_FILE = 1 << 20
MAX_INNER_ZIP = 200 << 20
MAX_INNER_ZIPS = 20
MAX_HELPERS = 200
RENAMED = r"( ?\(\d+\)|[ -]\d+|( -)? copy|\.py)?\.py(\.txt)?"  # by browsers, sites and editors
JUNK = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class _File(NamedTuple):
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    def read(self, limit: int = MAX_FILE) -> bytes:
        with self.open() as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise ValueError(f"it is larger than {limit >> 20} MB")
        return content


@dataclass
class Contents:
    files: dict[str, bytes] = field(default_factory=dict)
    """The exercise files and the helper modules beside them, by file name."""
    faults: dict[str, str] = field(default_factory=dict)
    """Why an exercise that was handed in cannot be graded, by exercise name."""
    notes: list[str] = field(default_factory=list)


def list_submissions(folder: Path, reserved: set[str]) -> dict[str, Path]:
    """Each entry under a name of its own, which also suits a file system that ignores case."""
    submissions: dict[str, Path] = {}
    taken = {name.casefold() for name in reserved}
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name.casefold()):
        if not _is_junk(entry.name):
            name = normalize("NFC", entry.stem if _is_zip(entry.name) else entry.name)
            while name.casefold() in taken:
                name += ".zip" if _is_zip(entry.name) and not _is_zip(name) else "_"
            taken.add(name.casefold())
            submissions[name] = entry
    return submissions


def read_submission(entry: Path, course: Course) -> Contents:
    contents = Contents()
    with ExitStack() as stack:
        sources = _python_files(entry, stack, contents.notes)
        homes = set()
        for exercise in course.exercises.values():
            candidates = [file for file in sources if file.path.name.lower() == exercise.file_name]
            if not candidates:
                renamed = re.compile(exercise.name + RENAMED, re.IGNORECASE)
                candidates = [file for file in sources if renamed.fullmatch(file.path.name)]
                contents.notes += [
                    f"{file.path} is taken for {exercise.file_name}." for file in candidates
                ]
            if candidates:
                homes |= {file.path.parent for file in candidates}
                _choose(exercise, candidates, contents)
        own_names = {exercise.file_name for exercise in course.exercises.values()} | {"__init__.py"}
        helpers = [
            file
            for file in sources
            if file.path.parent in homes
            and file.path.stem.isidentifier()
            and file.path.name.lower() not in own_names
        ]
        for file in helpers[:MAX_HELPERS]:
            try:
                contents.files.setdefault(file.path.name, file.read())
            except UNREADABLE as error:
                contents.notes.append(f"{file.path} could not be read: {error}.")
    return contents


def _choose(exercise: Exercise, candidates: list[_File], contents: Contents) -> None:
    versions = {}
    for file in candidates:
        try:
            content = file.read()
        except UNREADABLE as error:
            contents.faults[exercise.name] = f"{file.path} could not be read: {error}."
            return
        versions[content.replace(b"\r\n", b"\n")] = file
    worked = [content for content in versions if not exercise.is_stub(content)] or [*versions][:1]
    names = " and ".join(str(file.path) for file in candidates)
    if len(worked) > 1:
        contents.faults[exercise.name] = (
            f"{names} are each a candidate for {exercise.file_name}, and they differ. "
            "Keep only the one to be graded."
        )
        return
    contents.files[exercise.file_name] = worked[0]
    if len(candidates) > 1:
        contents.notes.append(
            f"{names} are each a candidate for {exercise.file_name}. {versions[worked[0]].path} "
            "was graded: any other is a copy of it, or the bare stub."
        )


def _python_files(entry: Path, stack: ExitStack, notes: list[str]) -> list[_File]:
    def zipped(name: PurePosixPath, source: Callable[[], Path | IO[bytes]]) -> list[_File]:
        try:
            archive = stack.enter_context(zipfile.ZipFile(source()))
        except UNREADABLE as error:
            notes.append(f"{name.name or entry.name} is not a folder or a readable zip: {error}.")
            return []
        members = [
            _File(name / item.filename.replace("\\", "/").lstrip("/"), partial(archive.open, item))
            for item in archive.infolist()
            if not item.is_dir()
        ]
        return [file for file in members if not any(map(_is_junk, file.path.parts))]

    files = list(_walk(entry)) if entry.is_dir() else zipped(PurePosixPath(), lambda: entry)
    for inner in [file for file in files if _is_zip(file.path.name)][:MAX_INNER_ZIPS]:
        files += zipped(inner.path, partial(_in_memory, inner))
    sources = [file for file in files if file.path.name.lower().endswith((".py", ".py.txt"))]
    # A whole clone also holds the corrections and the library, under the same file names.
    roots = {file.path.parent.parent for file in sources if file.path.parent.name == "exercises"}
    theirs = [root / name for root in roots for name in ("corrections", "src/ai", "tests")]
    return [file for file in sources if not any(map(file.path.is_relative_to, theirs))]


def _in_memory(file: _File) -> IO[bytes]:
    return BytesIO(file.read(MAX_INNER_ZIP))


def _walk(folder: Path) -> Iterator[_File]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_junk(name))
        for path in (Path(parent, name) for name in sorted(names) if not _is_junk(name)):
            if path.is_file() and not path.is_symlink():
                yield _File(PurePosixPath(*path.relative_to(folder).parts), partial(FileIO, path))


def _is_junk(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name.lower() in JUNK


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")
