"""A report as text. There is one wording, whoever shows it."""

from textwrap import TextWrapper, fill

from ai.reinforcement._support.text import printable
from ai.reinforcement.course.checking.report import UNWRITTEN, Failure, Kind, Line, Report

HEADLINES = {
    Kind.WRONG_ANSWER: "Wrong answer.",
    Kind.COURSE_FAULT: "This is a fault of the course, not of your code. Tell your instructor.",
}
WIDTH = 78


class ReadableReport(Report):
    """A notebook shows it as a terminal would."""

    def __repr__(self) -> str:
        return whole_text(self)


def whole_text(report: Report) -> str:
    return "\n\n".join(text for text, _ in paragraphs(report))


def paragraphs(report: Report) -> list[tuple[str, str]]:
    """Return all that a student reads of a check, each with its style."""
    count = f" ({report.nb_passed} of {report.nb_tests} tests pass)"
    count = count if report.nb_passed and not report.is_cut else ""
    if report.passed:
        verdict = f"passed all {report.nb_tests} tests.", "bold green"
    else:
        verdict = ("under way" if report.kind == Kind.UNDER_WAY else "FAILED") + count, "bold red"
    found = [(report.trace, ""), (f"{report.name}: {verdict[0]}", verdict[1])]
    if report.failures:
        first = report.failures[0]
        found += [
            (functions_text(report), ""),
            (first.output and f"Your code printed:\n{first.output.rstrip()}", "dim"),
            (findings(first), ""),
            (likely_mistakes(first), "yellow"),
        ]
    found += [(f"In a later test: {failure_text(later)}", "") for later in report.failures[1:]]
    if report.passed:
        found.append((remarks_text(report.remarks), "cyan"))
    watch = report.command and f"\nSee it: {report.command}"
    found += [(printable(fill(report.achievement, WIDTH) + watch), "green")]
    return [paragraph for paragraph in found if paragraph[0]]


def report_text(report: Report) -> str:
    return "\n\nIn a later test: ".join(map(failure_text, report.failures))


def failure_text(failure: Failure) -> str:
    return "\n\n".join(filter(None, [findings(failure), likely_mistakes(failure)]))


def findings(failure: Failure) -> str:
    parts = [
        HEADLINES.get(failure.kind),
        failure.evidence.text() if failure.evidence else None,
        _wrapped(failure.message),
        failure.formula.text() if failure.formula else None,
        *map(_quoted, failure.lines),
        _wrapped(failure.advice),
        failure.test and f"(Test: {failure.test}.)",
    ]
    return printable("\n".join(filter(None, parts)))


def likely_mistakes(failure: Failure) -> str:
    named = (f"Likely mistake: {m.name}.\n{fill(m.explanation, WIDTH)}" for m in failure.mistakes)
    return printable("\n\n".join(named))


def functions_text(report: Report) -> str:
    if len(report.functions) < 2 or report.kind == Kind.NOT_STARTED:
        return ""
    width = max(map(len, report.functions)) + 2
    lines = [f"  {name:{width}}{state}" for name, state in report.functions.items()]
    todo = [name for name, state in report.functions.items() if state == "to write"]
    return "\n".join(lines + [f"Next: {name}" for name in todo[:1] if report.kind in UNWRITTEN])


def remarks_text(remarks: list[str]) -> str:
    return "\n".join(fill(f"Remark, at no cost: {remark}", WIDTH) for remark in remarks)


def _wrapped(text: str) -> str:
    """Indented lines hold code or values, and are left as they are."""
    wrapper = TextWrapper(WIDTH, break_long_words=False, break_on_hyphens=False)
    lines = text.split("\n")
    return "\n".join(line if line.startswith(" ") else wrapper.fill(line) for line in lines)


def _quoted(line: Line) -> str:
    text = f"  {line.file}:{line.number}\n    {line.source.strip()[:200]}"
    text += line.note and f"\n      {line.note}"
    if not (line.column and line.source and line.column < 200):
        return text
    indent = len(line.source) - len(line.source.lstrip())
    return f"{text}\n    {' ' * (line.column - 1 - indent)}^"
