"""A report as text. There is one wording, whoever shows it."""

from textwrap import fill

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.checking.report import Failure, Kind, Line, Report

HEADLINES = {
    Kind.WRONG_ANSWER: "Wrong answer.",
    Kind.COURSE_FAULT: "This is a fault of the course, not of your code. Tell your instructor.",
}


def report_text(report: Report) -> str:
    return "\n\nIn a later test: ".join(map(failure_text, report.failures))


def failure_text(failure: Failure) -> str:
    return "\n\n".join(filter(None, [findings(failure), likely_mistakes(failure)]))


def findings(failure: Failure) -> str:
    parts = [
        HEADLINES.get(failure.kind),
        failure.evidence.text() if failure.evidence else None,
        failure.message,
        *map(_quoted, failure.lines),
        failure.advice,
        failure.test and f"(Test: {failure.test}.)",
    ]
    return printable("\n".join(filter(None, parts)))


def likely_mistakes(failure: Failure) -> str:
    named = (f"Likely mistake: {m.name}.\n{fill(m.explanation, 78)}" for m in failure.mistakes)
    return printable("\n\n".join(named))


def _quoted(line: Line) -> str:
    text = f"  {line.file}:{line.number}\n    {line.source.strip()[:200]}"
    if not (line.column and line.source and line.column < 200):
        return text
    indent = len(line.source) - len(line.source.lstrip())
    return f"{text}\n    {' ' * (line.column - 1 - indent)}^"
