"""Bring a workspace of format 1 up to date. Its `exercises/` are never touched."""

import json
import re
from hashlib import sha256
from pathlib import Path

_DIGESTS = Path(__file__).parent / "format_1.json"
_OLD_IMPORT = re.compile(rb"ai\.reinforcement\.course\.checks(\.\w+)?(?= import)")


def is_as_released(name: str, content: bytes) -> bool:
    """Whether format 1 wrote this very file, which then holds nobody's work."""
    digest = sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
    return bool(json.loads(_DIGESTS.read_bytes()).get(name) == digest)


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
