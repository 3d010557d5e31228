"""The process in which a student's code is checked.

It reads one request a line, and answers each with a report. A text is a question of the debugger.
"""

import json
import os
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import TextIO

from ai.reinforcement.course.checking.core import check
from ai.reinforcement.course.checking.feedback import summary
from ai.reinforcement.course.checking.limits import watchdog
from ai.reinforcement.course.checking.report import Kind, Report
from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.testing.messages import message


def private_streams() -> tuple[TextIO, TextIO]:
    """Return the streams for requests and answers. The standard streams then lead nowhere."""
    streams = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in range(3):
        os.dup2(nowhere, standard_stream)
    return streams


def send(answers: TextIO, message: object) -> None:
    print(json.dumps(message), file=answers, flush=True)


def main() -> None:
    requests, answers = private_streams()
    for module in sys.argv[1:]:
        import_module(module)

    def ask(text: str) -> str | None:
        send(answers, text)
        line: str | None = json.loads(requests.readline())
        return line

    for request in requests:
        send(answers, None)  # from here on, a crash may be the student's doing
        root, name, folder, trace, can_ask, seed = json.loads(request)
        try:
            course, keyboard = read_course(Path(root)), ask if can_ask else None
            report = check(
                course, name, Path(folder), limits=watchdog, trace=trace, ask=keyboard, seed=seed
            )
        except Exception as error:
            report = Report.of(
                name, Kind.COURSE_FAULT, message("checker-failed", error=summary(error))
            )
        send(answers, asdict(report))
    os._exit(0)  # a thread left by a student's code must not keep the process alive


if __name__ == "__main__":
    main()
