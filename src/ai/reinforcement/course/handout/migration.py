"""What it takes to bring a workspace up to date, one of format 1 included."""

import json
import re
from hashlib import sha256
from pathlib import Path

RECORD = ".handout.json"
_FORMAT_1 = Path(__file__).parent / "format_1.json"
_OLD_IMPORT = re.compile(rb"ai\.reinforcement\.course\.checks(\.\w+)?(?= import)")


def written_by_init(root: Path) -> dict[str, str]:
    """The digest of each file as it was handed out. One that still has it holds nobody's work."""
    record = root / RECORD if (root / RECORD).is_file() else _FORMAT_1
    return dict(json.loads(record.read_bytes()))


def digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def update_imports(root: Path) -> list[Path]:
    """In the tests that an instructor has written or edited. A copy of each is kept beside it."""
    updated = []
    for path in sorted(root.glob("tests/**/*.py")):
        old = path.read_bytes()
        if (new := _OLD_IMPORT.sub(b"ai.reinforcement.testing", old)) != old:
            with path.with_suffix(".py.format1").open("xb") as copy:
                copy.write(old)
            path.write_bytes(new)
            updated.append(path)
    return updated
