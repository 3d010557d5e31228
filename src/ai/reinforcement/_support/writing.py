"""Write a file or a folder whole, or not at all. All that we leave on disk goes through here.

Each is first written under a hidden name beside its place, and then renamed. A draft's name depends
only on its place, so running a command again removes the drafts that a kill left behind.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

DRAFT = ".ai-rl-draft-"


def write_file(path: Path, content: bytes) -> None:
    """Replace the file's content, and make the folders above it if they are missing."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = _draft_of(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        _write_new(draft, content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise _not_written(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """Make a folder that does not exist yet, with these files in it."""
    draft = _draft_of(path)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            _write_new(draft / name, content)
        draft.replace(path)
    except OSError as error:
        raise _not_written(path, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_folder(path: Path) -> None:
    """Rename the folder first, so that a part of it is never taken for the whole."""
    shutil.rmtree(draft := _draft_of(path), ignore_errors=True)
    path.replace(draft)
    shutil.rmtree(draft)


def remove_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{DRAFT}*"):
        shutil.rmtree(draft, ignore_errors=True)


def _draft_of(path: Path) -> Path:
    return path.with_name(DRAFT + sha256(os.fsencode(path.name)).hexdigest()[:8])


def _write_new(path: Path, content: bytes) -> None:
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _not_written(path: Path, error: OSError) -> OSError:
    return type(error)(
        f"cannot write {path}: {error.strerror or error}. That file is unchanged. "
        "Fix the cause, and run the same command again"
    )
