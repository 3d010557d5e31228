"""A student's folder: make one, or bring it up to date. No work is ever overwritten."""

import json
import subprocess
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from ai.reinforcement._support.writing import write_file
from ai.reinforcement.course.archives import files_of
from ai.reinforcement.course.exercise import (
    CORRECTIONS,
    GENERATED,
    HANDOUT,
    KEPT_BACK,
    LESSONS,
    MANIFEST,
    PACKAGED,
    SUITE,
    WORK,
    Exercise,
    statements_as_json,
)
from ai.reinforcement.course.handout import migration
from ai.reinforcement.course.handout.wheel import DISTRIBUTION, contents, wheel_without_corrections
from ai.reinforcement.course.handout_record import Handout, digest
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.mistakes import mistakes_as_toml

REQUIREMENTS, WHEELS = "requirements.txt", "wheels"
MAX_FILE = 50 << 20
TEMPLATES = Path(__file__).parent / "templates"
FROM_TEMPLATES = {
    "README.md": "README.md",
    "pytest.ini": "pytest.ini.txt",
    ".gitignore": "gitignore.txt",
    ".github/workflows/exercises.yml": "workflow.yml",
}


def create_workspace(
    course: Course,
    root: Path,
    source: str | None = None,
    *,
    exercises: Sequence[Exercise] = (),
    corrections: bool = False,
    revealed: Collection[Exercise] = (),
    graded: bool = False,
) -> list[str]:
    """Release those exercises, or at first all, and the `revealed` corrections. Return notes."""
    before, is_new = Handout.of(root), not (root / HANDOUT).exists()
    if course.root == PACKAGED and before.is_of_own_course:
        return [f"{root} comes from another course, and is left as it is"]
    if (
        graded
        and not before.is_graded
        and ((root / WORK).exists() or (root / CORRECTIONS).exists())
    ):
        raise ValueError(
            f"{root} was not made with --graded, and may hold answers. Use a new folder"
        )
    if (graded := graded or before.is_graded) and (corrections or source):
        option = "--corrections" if corrections else "--source"
        raise ValueError(
            f"a graded handout takes no {option}: it carries its own wheel, and --reveal NAME adds "
            "one correction"
        )
    everything = list(course.exercises.values())
    present = [each for each in everything if (root / WORK / each.file_name).is_file()]
    lacking = Handout.of(course.root).unreleased  # listed in the manifest, but not in this course
    is_whole = not exercises and set(before.unreleased) <= {*before.waiting, *lacking}
    wanted = {*present, *exercises, *revealed, *(each for each in everything if is_whole)}
    wanted |= {each for each in everything if each.name in before.waiting}
    shown = {each for each in everything if (root / CORRECTIONS / each.file_name).is_file()}
    shown |= {*revealed}
    waiting = [
        each
        for each in everything
        if graded and each in wanted and each.needs_correction not in ["", *(e.name for e in shown)]
    ]
    released = [each for each in everything if each in wanted and each not in waiting]
    if not released:
        raise ValueError("there is nothing to release yet: that exercise needs a correction")

    files = _course_files(course, released) | _requirements(root, source, before, graded=graded)
    if corrections or (is_new and (root / CORRECTIONS / "__init__.py").exists()):
        for home in PACKAGED, course.root:
            files |= contents(home, [*(home / CORRECTIONS).rglob("*")])
        kept = {each.name for each in everything if each not in released}
        files = {n: c for n, c in files.items() if CORRECTIONS not in n or Path(n).stem not in kept}
    shared_mistakes = f"{CORRECTIONS}/mistakes/shared.toml"
    has_all_answers = shared_mistakes in files or (root / shared_mistakes).exists()
    if has_all_answers and course.root == PACKAGED and not graded:  # an instructor's own copy
        files |= contents(PACKAGED, [PACKAGED / KEPT_BACK / e.test_path.name for e in released])
    for each in (each for each in shown if graded or each in revealed):
        files[f"{CORRECTIONS}/{each.file_name}"] = each.correction.encode()
        if not has_all_answers:
            files[f"{CORRECTIONS}/mistakes/{each.name}.toml"] = mistakes_as_toml(each).encode()
    handout = Handout(
        migration.digests_of_format_1() if is_new else before.files,
        unreleased=[each.name for each in everything if each not in released] + lacking,
        waiting=[each.name for each in waiting],
        is_graded=graded,
        is_of_own_course=course.root != PACKAGED,
    )
    if is_new and not (root / WORK).exists():
        # A run that is interrupted must leave a folder that the next run knows for its own.
        coming = {name: digest(text) for name, text in files.items() if not (root / name).exists()}
        replace(handout, files=handout.files | coming).write(root)
    notes = _deliver(files, handout, root)
    notes += [f"{each.name} waits for: --reveal {each.needs_correction}" for each in waiting]
    return notes + [f"Updated the imports of {path}" for path in migration.update_imports(root)]


def take_in(source: Path, root: Path) -> list[str]:
    """Bring a workspace up to a later handout, which is a folder or an archive. Return notes."""
    with ExitStack() as stack:
        found = {file.path: file for file in files_of(source, stack, (".github", ".gitignore"))}
        records = sorted(
            (path for path in found if path.name == HANDOUT), key=lambda p: len(p.parts)
        )
        if not records:
            raise ValueError(f"{source} is no handout: it has no {HANDOUT}")
        later, before = Handout.from_text(found[records[0]].read(), source), Handout.of(root)
        if lost := [name for name in later.unreleased if (root / WORK / f"{name}.py").exists()]:
            raise ValueError(f"{source} is older than your workspace: it lacks {lost[0]}")
        home = records[0].parent
        names = (path.relative_to(home) for path in found if path.is_relative_to(home))
        files = {
            str(name): found[home / name].read(MAX_FILE)
            for name in names
            if _is_safe(name) and found[home / name].open
        }
    del files[HANDOUT]
    new = sorted(name for name in files if name.startswith(WORK) and not (root / name).exists())
    is_wheel_new = any(
        name.startswith(WHEELS) and before.files.get(name) != digest(files[name]) for name in files
    )
    known = before.files or migration.digests_of_format_1()
    notes = _deliver(files, replace(later, files=known), root) + [f"New: {name}" for name in new]
    advice = (
        f"The package has changed. Run: python -m pip install --force-reinstall -r {REQUIREMENTS}"
    )
    return [*notes, advice] if is_wheel_new else notes


def _is_safe(name: PurePosixPath) -> bool:
    return not any(part == ".." or ":" in part for part in name.parts)


def _deliver(files: Mapping[str, bytes], handout: Handout, root: Path) -> list[str]:
    """Write what is missing or outdated, and nobody's work."""
    notes = []
    # The manifest comes last, so that it never lists an exercise whose files are missing.
    for name in sorted(files, key=lambda name: name == MANIFEST):
        path, wanted = root / name, digest(files[name])
        present = digest(path.read_bytes()) if path.exists() else None
        if present not in (None, wanted, handout.files.get(name)):
            notes.append(f"Kept your {name}")
            continue
        if present != wanted:
            write_file(path, files[name])
        handout.files[name] = wanted
    for name in handout.files.keys() - files.keys():
        if name.startswith(f"{WHEELS}/"):  # that of an earlier version
            (root / name).unlink(missing_ok=True)
    kept = (name for name in sorted(handout.files) if (root / name).exists())
    replace(handout, files={name: handout.files[name] for name in kept}).write(root)
    return notes


def _course_files(course: Course, released: Sequence[Exercise]) -> dict[str, bytes]:
    files = {name: (TEMPLATES / file).read_bytes() for name, file in FROM_TEMPLATES.items()}
    files[f"{WORK}/__init__.py"] = b""
    files |= {f"{WORK}/{each.file_name}": each.statement.stub.encode() for each in released}
    files[GENERATED] = statements_as_json({each.name: each.statement for each in released})
    kept = {each.test_path for each in course.exercises.values() if each not in released}
    copied = {course.root / MANIFEST, *course.other_tests(), *(course.root / SUITE).rglob("*")}
    copied |= {*(course.root / LESSONS).rglob("*")}
    return files | _with_todays_tests(contents(course.root, list(copied - kept)), course)


def _with_todays_tests(files: dict[str, bytes], course: Course) -> dict[str, bytes]:
    """Replace the course's unedited copies of our tests, because earlier ones held answers."""
    handed = Handout.of(course.root).files
    ours = contents(PACKAGED, [*(PACKAGED / SUITE).glob("*.py")])
    unedited = [n for n in ours if n in files and digest(files[n]) == handed.get(n)]
    new_helpers = [n for n in ours if n not in files and not Path(n).name.startswith("test_")]
    return files | {name: ours[name] for name in (unedited + new_helpers if unedited else [])}


def _requirements(
    root: Path, source: str | None, before: Handout, *, graded: bool
) -> dict[str, bytes]:
    files = {}
    if graded:
        name, wheel = wheel_without_corrections()
        files[f"{WHEELS}/{name}"], source = wheel, f"./{WHEELS}/{name}"
    elif source is None and (root / REQUIREMENTS).exists():
        present = (root / REQUIREMENTS).read_bytes()
        if digest(present) != before.files.get(REQUIREMENTS):
            return {}
        source = present.decode().splitlines()[0]
    if (source := source or install_source()) is None:
        raise ValueError("cannot tell where this package was installed from: pass --source URL")
    return files | {REQUIREMENTS: f"{source}\n".encode()}


def install_source() -> str | None:
    """Return a URL from which pip can install this package again. A clone gives its origin's."""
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
