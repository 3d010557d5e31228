"""List the files of a folder or an archive. Nothing is unpacked, so nothing can escape."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

MAX_FILE = 1 << 20
MAX_ARCHIVE = 200 << 20  # for one that lies within another, or is no zip
TAR = ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"
UNOPENED = ".7z", ".rar"
JUNK = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
UNREADABLE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
)


class File(NamedTuple):
    path: PurePosixPath
    open: Callable[[], IO[bytes]] | None
    """It is None for a folder."""

    def read(self, limit: int = MAX_FILE) -> bytes:
        with (self.open or BytesIO)() as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise ValueError(f"it is larger than {limit >> 20} MB")
        return content

    def at(self, *parts: str) -> "File":
        return self._replace(path=PurePosixPath(*parts))

    @property
    def archive_suffix(self) -> str:
        suffixes = (".zip", *TAR, *UNOPENED) if self.open else ()
        return next(filter(self.path.name.lower().endswith, suffixes), "")


def _on_disk(path: Path) -> File:
    return File(PurePosixPath(path.name), partial(FileIO, path))


def files_of(source: Path, stack: ExitStack, kept: Collection[str] = ()) -> list[File]:
    """Return the files of a folder, an archive or a lone file. A hidden one must be in `kept`."""
    if source.is_dir():
        return list(_in_folder(source, kept, follows_links=True))
    if not source.is_file():
        raise ValueError(f"there is no folder or archive {source}")
    try:
        file = _on_disk(source)
        return in_archive(file, stack, kept) if file.archive_suffix else [file]
    except UNREADABLE as error:
        raise ValueError(f"{source} is not a readable archive: {error}") from None


def _in_folder(folder: Path, kept: Collection[str], *, follows_links: bool) -> Iterator[File]:
    """A link at the top is the instructor's own. One further down may be a student's."""
    for path in sorted(folder.iterdir()):
        if _is_junk(path.name, kept) or (path.is_symlink() and not follows_links):
            continue
        if path.is_dir():
            yield File(PurePosixPath(path.name), None)
            for file in _in_folder(path, kept, follows_links=False):
                yield file.at(path.name, *file.path.parts)
        elif path.is_file():
            yield _on_disk(path)


def in_archive(file: File, stack: ExitStack, kept: Collection[str] = ()) -> list[File]:
    """It raises one of UNREADABLE. The files can be read until `stack` closes."""
    if file.archive_suffix in UNOPENED or file.open is None:
        raise ValueError(f"a {file.archive_suffix} archive cannot be opened: ask for a zip")
    stream = stack.enter_context(file.open())
    if file.archive_suffix in TAR:
        members = list(_in_tar(stream))
    else:
        source = stream if isinstance(stream, FileIO) else BytesIO(file.read(MAX_ARCHIVE))
        archive = stack.enter_context(zipfile.ZipFile(source))
        members = [
            (item.filename, None if item.is_dir() else partial(archive.open, item))
            for item in archive.infolist()
        ]
    files = [File(PurePosixPath(name.replace("\\", "/").lstrip("/")), way) for name, way in members]
    return [
        file
        for file in files
        if file.path.parts and not any(_is_junk(part, kept) for part in file.path.parts)
    ]


def _in_tar(stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], IO[bytes]] | None]]:
    """It can only be read from end to end, so the files are kept in memory."""
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for item in archive:
            if item.offset_data + item.size > MAX_ARCHIVE:
                raise ValueError(f"it holds more than {MAX_ARCHIVE >> 20} MB")
            if item.isfile() and (member := archive.extractfile(item)):
                yield item.name, partial(BytesIO, member.read())


def _is_junk(name: str, kept: Collection[str]) -> bool:
    return (name.startswith(".") and name not in ("..", *kept)) or name.lower() in JUNK
