"""A student's folder: make one, find it, and put a stub back. No work is ever overwritten."""

import json
import re
import subprocess
from contextlib import suppress
from importlib.metadata import distribution, requires
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from ai.reinforcement.course.catalogue import CORRECTIONS, EXERCISES, MATERIAL, SUITE, Exercise
from ai.reinforcement.course.stubs import is_untouched, stub_of

DISTRIBUTION = "ai-reinforcement"
TEMPLATES = {
    "README.md": "README.md",
    "pytest.ini": "pytest.ini.txt",
    ".gitignore": "gitignore.txt",
    ".github/workflows/exercises.yml": "workflow.yml",
}


def find_exercises_folder(start: Path) -> Path:
    for folder in [start, *start.parents]:
        candidate = folder / "exercises"
        if any((candidate / exercise.file_name).is_file() for exercise in EXERCISES.values()):
            return candidate
    raise ValueError(
        "there is no exercises folder here or above. Go to your workspace, or make one with: "
        "ai-rl init DIR"
    )


def create_workspace(root: Path, source: str, *, corrections: bool = False) -> list[str]:
    """Write the files that are missing. Return the names of those that were there and differ."""
    templates = Path(__file__).parent / "templates"
    files = {name: (templates / template).read_bytes() for name, template in TEMPLATES.items()}
    # Not "name[fast] @ URL", which the pip of Python 3.11 refuses for a local git URL.
    files["requirements.txt"] = "\n".join(
        [source, "# Optional, for speed:", *_fast_extra(), ""]
    ).encode()
    files["exercises/__init__.py"] = b""
    for exercise in EXERCISES.values():
        files[f"exercises/{exercise.file_name}"] = stub_of(exercise).encode()
    for folder in [SUITE, CORRECTIONS] if corrections else [SUITE]:
        for path in folder.glob("*.py"):
            files[path.relative_to(MATERIAL).as_posix()] = path.read_bytes()
    kept = []
    for name, content in files.items():
        path = root / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        elif path.read_bytes() != content:
            kept.append(name)
    return kept


def _fast_extra() -> list[str]:
    """With its bounds, and its markers for the machines that Numba has no wheel for."""
    marker = re.compile(r" and extra == ['\"]fast['\"]")
    return [marker.sub("", line) for line in requires(DISTRIBUTION) or [] if marker.search(line)]


def reset(exercise: Exercise, folder: Path) -> Path | None:
    """Put the stub back. Return where the work was copied, if there was any."""
    path, backup = folder / exercise.file_name, None
    if not is_untouched(exercise, folder):
        names = (folder / "backups" / f"{exercise.name}_{number}.py" for number in count(1))
        backup = next(name for name in names if not name.exists())
        backup.parent.mkdir(exist_ok=True)
        backup.write_bytes(path.read_bytes())
    path.write_bytes(stub_of(exercise).encode())
    return backup


def install_source() -> str | None:
    """A URL from which pip can install this package again. A clone gives its origin's."""
    record = json.loads(distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return f"{record['vcs_info']['vcs']}+{record['url']}@{record['vcs_info']['commit_id']}"
    if (MATERIAL / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "-C", str(MATERIAL), "remote", "get-url", "origin"]
            origin = urlsplit(subprocess.check_output(command, stderr=subprocess.DEVNULL).decode())
            if origin.scheme == "https":
                host = origin.netloc.rpartition("@")[2]  # without any password
                return f"git+https://{host}{origin.path.strip()}"
    return record.get("url")  # type: ignore[no-any-return]
