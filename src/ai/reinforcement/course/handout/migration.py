"""What it takes to bring a workspace of format 1 up to date."""

import json
import re
from pathlib import Path

from ai.reinforcement._support.writing import write_file

_FORMAT_1 = Path(__file__).parent / "format_1.json"
_OLD_IMPORT = re.compile(rb"ai\.reinforcement\.course\.checks(\.\w+)?(?= import)")


def digests_of_format_1() -> dict[str, str]:
    """That format kept no record of the files that it handed out."""
    return dict(json.loads(_FORMAT_1.read_bytes()))


def update_imports(root: Path) -> list[Path]:
    """Update the tests that an instructor wrote or edited. A copy of each is kept beside it."""
    updated = []
    for path in sorted(root.glob("tests/**/*.py")):
        old = path.read_bytes()
        if (new := _OLD_IMPORT.sub(b"ai.reinforcement.testing", old)) != old:
            if not (copy := path.with_suffix(".py.format1")).exists():
                write_file(copy, old)
            write_file(path, new)
            updated.append(path)
    return updated
