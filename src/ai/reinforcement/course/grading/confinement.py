"""Confine this process for good: some files to read, one folder to write, and no network.

Linux has Landlock for the files, and a seccomp filter for what Landlock leaves open. macOS has
Seatbelt, which `sandbox-exec` uses. Neither is trusted: `leaks` tries each door.
"""

import ctypes
import json
import os
import platform
import socket
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]
SYSTEM = [
    *("/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/etc/localtime", "/dev/urandom"),
    *("/sys/devices/system/cpu", "/proc/stat", "/proc/self", "/nix/store"),
    *("/System/Library", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
]


def python_folders() -> list[Path]:
    """Return what Python and its libraries read.

    Ask before pytest adds the course to `sys.path`.
    """
    prefixes = (Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix))
    return [*map(Path, sys.path), *prefixes, PACKAGE]


def confine(readable: Sequence[Path], secret: Sequence[Path], scratch: Path) -> None:
    """A secret path stays closed, even within a readable one."""
    roots = [path.resolve() for path in [*readable, *map(Path, SYSTEM)] if path.exists()]
    secret = [path.resolve() for path in secret]
    # PYTHONPATH may name a folder of the instructor's, which is no library.
    private = [root for root in roots if any(path.is_relative_to(root) for path in secret)]
    roots = [root for root in roots if PACKAGE.is_relative_to(root) or root not in private]
    allowed = [path for root in roots for path in _without(root, secret)]
    if sys.platform == "linux":
        _landlock(roots, allowed, scratch)
        _seccomp()
    elif sys.platform == "darwin":
        _seatbelt(roots, allowed, scratch.resolve())
    else:
        raise OSError(f"there is no way to confine code on {platform.system()}")


def leaks(bait: Path, scratch: Path) -> list[str]:
    """Return what is wrong with the confinement. `bait` is a file that the run made, outside it."""
    doors: dict[str, Callable[[], object]] = {
        "read a file outside": bait.read_bytes,
        "write to a file outside": lambda: bait.write_bytes(b""),
        "make a file outside": bait.with_suffix(".new").touch,
        "use the network": lambda: socket.create_server(("127.0.0.1", 0)).close(),
    }
    faults = []
    for door, push in doors.items():
        with suppress(OSError):
            push()
            faults.append(f"code can still {door}")
    (scratch / "trial").write_bytes(Path(os.__file__).read_bytes())  # what must stay possible
    return faults if find_spec("colorsys") else [*faults, "Python cannot find its own modules"]


def _without(path: Path, secret: Sequence[Path]) -> Iterator[Path]:
    if not any(each.is_relative_to(path) for each in secret):
        yield path
    elif path not in secret:
        for child in path.iterdir():
            yield from () if child.is_symlink() else _without(child, secret)


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (result := int(getattr(ctypes.CDLL(None, use_errno=True), function)(*words))) < 0:
        raise OSError(
            f"the kernel offers no Landlock or seccomp: {os.strerror(ctypes.get_errno())}"
        )
    return result


def _landlock(listable: list[Path], readable: list[Path], scratch: Path) -> None:
    """See the manual page landlock(7)."""
    create, add_rule, restrict, no_new_privileges = 444, 445, 446, 38
    write_file, read_file, read_folder = 2, 4, 8
    version = _call("syscall", create, None, 0, 1)
    everything = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    signals_and_sockets = 3 if version >= 6 else 0
    ruleset = _call(
        "syscall", create, struct.pack("QQQ", everything, 0, signals_and_sockets), 24, 0
    )
    rules = [(path, read_folder) for path in listable if path.is_dir()]
    rules += [(path, read_file | read_folder * path.is_dir()) for path in readable]
    for path, access in [*rules, (Path(os.devnull), read_file | write_file), (scratch, everything)]:
        with suppress(FileNotFoundError, PermissionError):
            handle = os.open(path, os.O_PATH)
            _call("syscall", add_rule, ruleset, 1, struct.pack("=Qi", access, handle), 0)
            os.close(handle)
    _call("prctl", no_new_privileges, 1, 0, 0, 0)
    _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))  # root's powers, if it has them
    _call("syscall", restrict, ruleset, 0)
    os.close(ruleset)


# The numbers of the system calls, on x86_64 and on aarch64.
REFUSED = {
    "sockets": ((41, 53, 425), (198, 199, 425)),
    "new processes": ((57, 58), ()),
    "signals": ((62, 200, 129, 424), (129, 130, 138, 424)),
    "the keyring": ((248, 249, 250), (217, 218, 219)),
    "truncating by name": ((76,), (45,)),
    "modes and owners": ((90, 91, 268, 452, 92, 93, 94, 260), (52, 53, 452, 54, 55)),
    "times": ((132, 235, 261, 280), (88,)),
    "attributes": ((188, 189, 190, 197, 198, 199, 463, 466), (5, 6, 7, 14, 15, 16, 463, 466)),
}
MACHINES = {"x86_64": (0, 0xC000003E, 56), "aarch64": (1, 0xC00000B7, 220)}


def _seccomp() -> None:
    """See seccomp(2). An instruction is (code, skip if true, skip if false, operand)."""
    if platform.machine() not in MACHINES:
        raise OSError(f"the system calls of {platform.machine()} are not known")
    column, architecture, clone = MACHINES[platform.machine()]
    load, equals, at_least, has_bit, clone3, clone_thread = 0x20, 0x15, 0x35, 0x45, 435, 0x10000
    allow, refuse, unknown = ((0x06, 0, 0, verdict) for verdict in (0x7FFF0000, 0x50001, 0x50026))
    program = [(load, 0, 0, 4), (equals, 1, 0, architecture), refuse]
    program += [(load, 0, 0, 0), (at_least, 0, 1, 0x40000000), refuse]
    for number in (number for columns in REFUSED.values() for number in columns[column]):
        program += [(equals, 0, 1, number), refuse]
    # Threads are allowed. The flags of clone3 cannot be read, so libc is sent back to clone.
    program += [(equals, 0, 1, clone3), unknown, (equals, 0, 3, clone)]
    program += [(load, 0, 0, 16), (has_bit, 1, 0, clone_thread), refuse, allow]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    _call("prctl", 22, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def _seatbelt(listable: list[Path], readable: list[Path], scratch: Path) -> None:
    def within(*paths: Path) -> str:
        return "".join(f"(subpath {json.dumps(str(path), ensure_ascii=False)})" for path in paths)

    profile = f"""(version 1) (deny default)
        (allow sysctl-read file-read-metadata) (allow process-info* signal (target self))
        (allow file-read-data
            (require-all (vnode-type DIRECTORY) (require-any {within(*listable)})))
        (allow file-read* file-map-executable (literal "/") {within(*readable)})
        (allow file-read* file-write* (literal "/dev/null") {within(scratch)})"""
    if ctypes.CDLL(None).sandbox_init(profile.encode(), 0, ctypes.byref(ctypes.c_char_p())):
        raise OSError("macOS refuses the sandbox profile")
