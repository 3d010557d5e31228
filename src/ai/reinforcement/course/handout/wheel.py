"""A wheel of this very package without its corrections, for a graded handout."""

import csv
import os
import zipfile
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO, StringIO
from pathlib import Path

from ai.reinforcement._support.writing import DRAFT
from ai.reinforcement.course.exercise import GENERATED, LESSONS, MANIFEST, PACKAGED, SUITE, WEB

DISTRIBUTION = "ai-reinforcement"
_PACKAGE = Path(__file__).parents[2]


def wheel_without_corrections() -> tuple[str, bytes]:
    """Return its file name and content. The same package always gives the same bytes."""
    course = [PACKAGED / name for name in (MANIFEST, GENERATED, "tests/__init__.py")]
    course += [*(PACKAGED / SUITE).rglob("*"), *(PACKAGED / LESSONS).rglob("*")]
    course += [*(PACKAGED / WEB).glob("*.*"), *(PACKAGED / WEB / "src").rglob("*")]
    files = package_files()
    material = contents(PACKAGED, course)
    files |= {f"ai/reinforcement/course/material/{name}": text for name, text in material.items()}

    installed = distribution(DISTRIBUTION)
    stem = f"{DISTRIBUTION.replace('-', '_')}-{installed.version}"
    # Without the README, which quotes a correction.
    headers = (installed.read_text("METADATA") or "").partition("\n\n")[0]
    about = {
        "METADATA": f"{headers}\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: ai-rl\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in about.items()}
    rows = [(name, f"sha256={_checksum(text)}", len(text)) for name, text in files.items()]
    csv.writer(record := StringIO()).writerows([*rows, (f"{stem}.dist-info/RECORD", "", "")])
    files[f"{stem}.dist-info/RECORD"] = record.getvalue().encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def zipped(files: dict[str, bytes]) -> bytes:
    """Zip the files without dates, so that the same files give the same bytes."""
    with zipfile.ZipFile(result := BytesIO(), "w") as archive:
        for name, content in files.items():
            (member := zipfile.ZipInfo(name)).external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return result.getvalue()


def package_files() -> dict[str, bytes]:
    """Return the files of the package, without the course that it carries."""
    found = []
    for folder, inner, names in os.walk(_PACKAGE):
        inner[:] = set(inner) - {"material"}
        found += [Path(folder, name) for name in names]
    return {f"ai/reinforcement/{name}": text for name, text in contents(_PACKAGE, found).items()}


def contents(home: Path, paths: list[Path]) -> dict[str, bytes]:
    return {
        path.relative_to(home).as_posix(): path.read_bytes()
        for path in sorted(paths)
        if path.is_file()
        and "__pycache__" not in path.parts[len(home.parts) :]
        and not path.name.startswith(DRAFT)
    }


def _checksum(content: bytes) -> str:
    return urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
