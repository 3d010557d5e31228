"""The folder that is published: `index.html`, and `assets/VERSION/` with all that it loads."""

import json
import re
import zipfile
from hashlib import sha256
from pathlib import Path

from ai.reinforcement._support.writing import (
    remove_drafts,
    remove_folder,
    write_file,
    write_folder,
)
from ai.reinforcement.course.exercise import CORRECTIONS
from ai.reinforcement.course.handout.wheel import contents

ASSETS, CONTENT, MARK = "assets", "course.json", b'<meta name="generator" content="ai-rl">'
COURSE_FILES = "course.zip"


def check_is_free(folder: Path) -> None:
    """All that it holds would be published, so it may hold a site, or what a host puts there."""
    if (index := folder / "index.html").is_file() and MARK in index.read_bytes():
        return
    found = {*folder.glob("[!.]*"), *folder.glob(f"{ASSETS}/[!.]*")}
    # A first build that was interrupted has written its assets, and no index.
    allowed = {folder / "CNAME", folder / ASSETS, *_versions(folder)}
    if folder.is_file() or (folder / ASSETS).is_file() or found - allowed:
        raise ValueError(
            f"{folder.resolve()} holds something else, which would be published with the site. "
            "Use a new folder"
        )


def exercises_in(folder: Path) -> list[str]:
    return [name for version in _versions(folder) for name in _revealed_by_exercise(version)]


def is_graded(folder: Path) -> bool:
    """Tell whether the folder has a site that holds no correction but those that it reveals."""
    for version in _versions(folder):
        with zipfile.ZipFile(version / COURSE_FILES) as archive:
            files = archive.namelist()
        hidden = [name for name, is_shown in _revealed_by_exercise(version).items() if not is_shown]
        if not any(f"{CORRECTIONS}/{name}.py" in files for name in hidden):
            return True
    return False


def publish(assets: Path, index: str, folder: Path) -> None:
    """The earlier site works until `index.html` is replaced, and the new one from then on.

    Each version has its own name, so that no browser mixes the files of two.
    """
    files = contents(assets, list(assets.rglob("*")))
    home = f"{ASSETS}/{sha256(b''.join(files.values())).hexdigest()[:10]}"
    remove_drafts(folder / ASSETS)
    if (folder / home).exists() and contents(folder / home, [*(folder / home).rglob("*")]) != files:
        remove_folder(folder / home)
    if not (folder / home).exists():
        write_folder(folder / home, files)
    write_file(folder / ".nojekyll", b"")
    write_file(folder / "index.html", index.replace("ASSETS", home).encode())
    for version in _versions(folder):
        if version != folder / home:
            remove_folder(version)


def _revealed_by_exercise(version: Path) -> dict[str, bool]:
    exercises = json.loads((version / CONTENT).read_bytes())["exercises"]
    return {exercise["name"]: bool(exercise["correction"]) for exercise in exercises}


def _versions(folder: Path) -> list[Path]:
    return [
        path
        for path in folder.glob(f"{ASSETS}/*")
        if re.fullmatch("[0-9a-f]{10}", path.name) and (path / CONTENT).is_file()
    ]
