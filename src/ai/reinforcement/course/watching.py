"""Check an exercise each time that it is saved."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from ai.reinforcement.course.catalogue import EXERCISES, Exercise
from ai.reinforcement.course.checker import Checker, Report


def reports_on_save(folder: Path, only: Exercise | None = None) -> Iterator[Report | None]:
    """The first item comes as soon as the folder is watched: a report on `only`, or None.

    Each check gets a new process, which starts and loads its libraries while the student types.
    """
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
        with Checker() as checker:
            yield checker.check(only, folder)
    else:
        yield None
    latest = [only] if only else []
    while True:
        with Checker(preload=True) as checker:
            saved = {Path(path).stem for _, path in next(filter(None, saves))}
            if only is None:  # saving a helper module checks the latest exercise again
                latest = [EXERCISES[name] for name in EXERCISES if name in saved] or latest
            for exercise in latest:
                yield checker.check(exercise, folder)
