"""Make the archives quick to load. The build runs this in Pyodide, whose bytecode it needs.

Compiling would take a browser most of its start. So each module that a check imports is stored
compiled, and what no page can use is left out.
"""

import marshal
import re
import sys
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

ASSETS = Path("/build/assets")
UNUSED = re.compile(
    r"/tests?/|\.(pxd|h|a|png|ttf|xml)$|/RECORD$|^gymnasium/envs/(mujoco|box2d)/"
    r"|^numpy/(f2py/|_pyinstaller/|.*\.pyi$|_core/(_\w+_tests?|_simd)\.)"
    r"|^pygments/lexers/(?!__init__|_mapping|python|diff)"
)
NEVER_CHECKED = b"\x01\0\0\0" + bytes(8)  # the rest of a .pyc header: no source to compare with


def main() -> None:
    archives = dict.fromkeys([*ASSETS.glob("wheels/*"), ASSETS / "package.zip"], "/python")
    for path in archives:
        zipfile.ZipFile(path).extractall("/python")
    zipfile.ZipFile(ASSETS / "course.zip").extractall("/course")
    sys.path.append("/python")
    import_module("ai.reinforcement.course.site.bridge").rehearse()
    imported = {getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values()}
    standard = next(entry for entry in sys.path if entry.endswith(".zip"))
    for path, home in (archives | {ASSETS / "pyodide/python_stdlib.zip": standard}).items():
        with zipfile.ZipFile(path) as archive:
            files = {n: archive.read(n) for n in archive.namelist() if not UNUSED.search(n)}
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                if name.endswith(".py") and f"{home}/{name}" in imported:
                    code = compile(content, f"{home}/{name}", "exec", dont_inherit=True)
                    member = f"{name}c", MAGIC_NUMBER + NEVER_CHECKED + marshal.dumps(code)
                else:
                    member = name, content
                archive.writestr(zipfile.ZipInfo(member[0]), member[1], zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()
