"""Check an exercise each time that it is saved."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from ai.reinforcement.course.checking.checker import Checker
from ai.reinforcement.course.checking.report import Report
from ai.reinforcement.course.manifest import Course


def reports_on_save(course: Course, only: str | None = None) -> Iterator[Report | None]:
    """The first item comes as soon as the folder is watched: a report on `only`, or None.

    Each check gets a new process, which starts and loads its libraries while the student types.
    """
    folder = course.work
    saves = watchfiles.watch(
        folder,
        watch_filter=watchfiles.PythonFilter(),
        recursive=False,
        step=20,
        rust_timeout=100,
        yield_on_timeout=True,
    )
    next(saves)
    if only is not None:
        with Checker(course) as checker:
            yield checker.check(only, folder)
    else:
        yield None
    latest = [only] if only else []
    while True:
        with Checker(course, preload=True) as checker:
            saved = {Path(path).stem for _, path in next(filter(None, saves))}
            if only is None:  # saving a helper module checks the latest exercise again
                latest = [name for name in course.exercises if name in saved] or latest
            for name in latest:
                yield checker.check(name, folder)
