"""A student's folder: make one, or bring it up to date. No work is ever overwritten."""

import json
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import distribution, requires
from pathlib import Path
from urllib.parse import urlsplit

from ai.reinforcement.course.exercise import CORRECTIONS, GENERATED, MANIFEST, PACKAGED, SUITE, WORK
from ai.reinforcement.course.handout import migration
from ai.reinforcement.course.manifest import Course

DISTRIBUTION = "ai-reinforcement"
OWN_COURSE = "own course"
TEMPLATES = Path(__file__).parent / "templates"
FROM_TEMPLATES = {
    "README.md": "README.md",
    "pytest.ini": "pytest.ini.txt",
    ".gitignore": "gitignore.txt",
    ".github/workflows/exercises.yml": "workflow.yml",
}


def create_workspace(course: Course, root: Path, source: str, *, corrections: bool) -> list[str]:
    """Write what is missing or outdated, and nobody's work. Return a note on each other file."""
    files = {name: (TEMPLATES / file).read_bytes() for name, file in FROM_TEMPLATES.items()}
    # Not "name[fast] @ URL", which the pip of Python 3.11 refuses for a local git URL.
    requirements = [source, "# Optional, for speed:", *_fast_extra(), ""]
    files["requirements.txt"] = "\n".join(requirements).encode()
    files[f"{WORK}/__init__.py"] = b""
    for exercise in course.exercises.values():
        files[f"{WORK}/{exercise.file_name}"] = exercise.statement.stub.encode()
    copied = [course.root / MANIFEST, course.root / GENERATED, *course.other_tests()]
    files |= _contents(course.root, [*copied, *(course.root / SUITE).rglob("*")])
    if corrections or ((root / CORRECTIONS).is_dir() and not (root / MANIFEST).exists()):
        for home in PACKAGED, course.root:
            files |= _contents(home, (home / CORRECTIONS).rglob("*"))
    notes, written = [], migration.written_by_init(root)
    # The packaged course must never replace an instructor's own.
    if course.root == PACKAGED and written.get(OWN_COURSE):
        return [f"{root} comes from another course, and is left as it is"]
    for name, content in files.items():
        path = root / name
        if not path.exists() or written.get(name) == migration.digest(path.read_bytes()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            written[name] = migration.digest(content)
        elif path.read_bytes() != content:
            notes.append(f"Kept your {name}")
    written |= {"requirements.txt": "", OWN_COURSE: "" if course.root == PACKAGED else "yes"}
    (root / migration.RECORD).write_bytes(json.dumps(written, indent=1).encode())
    return notes + [f"Updated the imports of {path}" for path in migration.update_imports(root)]


def _contents(home: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    return {
        path.relative_to(home).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts[len(home.parts) :]
    }


def _fast_extra() -> list[str]:
    """With its bounds, and its markers for the machines that Numba has no wheel for."""
    marker = re.compile(r" and extra == ['\"]fast['\"]")
    return [marker.sub("", line) for line in requires(DISTRIBUTION) or [] if marker.search(line)]


def install_source() -> str | None:
    """A URL from which pip can install this package again. A clone gives its origin's."""
    record = json.loads(distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return f"{record['vcs_info']['vcs']}+{record['url']}@{record['vcs_info']['commit_id']}"
    if (PACKAGED / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "-C", str(PACKAGED), "remote", "get-url", "origin"]
            origin = urlsplit(subprocess.check_output(command, stderr=subprocess.DEVNULL).decode())
            if origin.scheme == "https":
                host = origin.netloc.rpartition("@")[2]  # without any password
                return f"git+https://{host}{origin.path.strip()}"
    return record.get("url")  # type: ignore[no-any-return]
