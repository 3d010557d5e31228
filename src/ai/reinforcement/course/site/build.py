"""Build the site: bundle the page, and gather Python, the package and the course."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ai.reinforcement.course.exercise import LESSONS, PACKAGED, WEB, Exercise
from ai.reinforcement.course.handout.wheel import contents, package_files, zipped
from ai.reinforcement.course.handout.workspace import WHEELS, create_workspace
from ai.reinforcement.course.manifest import Course, read_course
from ai.reinforcement.course.site.content import course_as_json, lesson_files
from ai.reinforcement.course.site.folder import (
    ASSETS,
    CONTENT,
    COURSE_FILES,
    check_is_free,
    exercises_in,
    is_graded,
    publish,
)

HERE = Path(__file__).parent
PLATFORM = "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"
PYODIDE = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"
PROBLEM_FILES = ".txt", ".csv", ".tsv", ".py"
UNUSED = re.compile("/(templates|cli|figures)/")


def build_site(
    course: Course,
    folder: Path,
    *,
    exercises: Sequence[Exercise] = (),
    graded: bool = False,
    revealed: Collection[Exercise] = (),
) -> list[str]:
    """Return notes. An earlier site in the folder is replaced, once the new one is whole."""
    check_is_free(folder)
    if not (npm := shutil.which("npm")) or not (node := shutil.which("node")):
        raise ValueError(
            "building the site needs npm, which comes with Node.js (version 18 or later), and it "
            "is not installed. Students need neither"
        )
    before, shown = exercises_in(folder), [each.name for each in revealed]
    stays_graded = not graded and is_graded(folder)
    if not (graded or stays_graded):
        released = exercises or course.exercises.values()
        needed = [course.find(each.needs_correction) for each in released if each.needs_correction]
        revealed = [each for each in {*released, *needed, *revealed} if each.correction_path]
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        page, home, assets = scratch / "page", scratch / "course", scratch / ASSETS
        notes = create_workspace(course, home, exercises=exercises, revealed=revealed, graded=True)
        content = course_as_json(handout := read_course(home), shown)
        shutil.copytree(PACKAGED / WEB, page, ignore=shutil.ignore_patterns("node_modules"))
        _run("npm", [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"], page)
        _run("bundling", [npm, "run", "bundle"], page)
        shutil.move(page / "dist", assets)
        _write_python(handout, page, assets)
        _run("packing", [node, assets / "pack.js", scratch, HERE / "packing.py"], page)
        (assets / "pack.js").unlink()
        _write_content(handout, content, assets)
        publish(assets, (page / "index.html").read_text("utf-8"), folder)
    if stays_graded:
        notes.append("The site stays graded. For one with the corrections, use a new folder.")
    if gone := ", ".join(name for name in dict.fromkeys(before) if name not in handout.exercises):
        notes.append(f"No longer on the site, though students keep their work: {gone}")
    return notes


def _write_python(course: Course, page: Path, assets: Path) -> None:
    (runtime := assets / "pyodide").mkdir()
    for name in *PYODIDE, "python_stdlib.zip":
        shutil.copy(page / "node_modules/pyodide" / name, runtime)
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    _run("pip", [*pip, *PLATFORM, "-r", HERE / "wheels.txt", "-d", assets / WHEELS], page)
    package = {name: text for name, text in package_files().items() if not UNUSED.search(name)}
    (assets / "package.zip").write_bytes(zipped(package))
    apart = course.root / LESSONS, course.root / WHEELS
    files = [path for path in course.root.rglob("*") if not any(map(path.is_relative_to, apart))]
    problems = [path for path in lesson_files(course) if path.suffix.lower() in PROBLEM_FILES]
    (assets / COURSE_FILES).write_bytes(zipped(contents(course.root, files + problems)))


def _write_content(course: Course, content: dict[str, Any], assets: Path) -> None:
    for name, data in contents(course.root / LESSONS, lesson_files(course)).items():
        (path := assets / "lessons" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    wheels = sorted(path.name for path in (assets / WHEELS).iterdir())
    (assets / CONTENT).write_text(json.dumps(content | {"wheels": wheels}), encoding="utf-8")


def _run(step: str, command: Sequence[str | Path], folder: Path) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise ValueError(f"{step} failed, and no site is written:\n{done.stderr.strip()[-1_500:]}")
