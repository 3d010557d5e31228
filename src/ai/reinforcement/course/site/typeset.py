"""Markdown as the page's HTML: equations, predictions, links and live problems."""

import json
import re
from collections.abc import Collection
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

from latex2mathml.converter import convert
from markdown_it import MarkdownIt

from ai.reinforcement.course.lessons import EQUATION, PREDICTION, slug
from ai.reinforcement.course.manifest import Course
from ai.reinforcement.course.site.commands import scene_of

PRIME, PRIME_AS_TEXT = "'", "\\text{\u2032}"


def lesson_as_html(text: str, course: Course, lessons: Collection[str]) -> str:
    markdown = renderer(html=True)
    text = EQUATION.sub(lambda found: _equation(found[1]), text)
    text = PREDICTION.sub(
        lambda found: (
            f"<section class='predict'><p>{markdown.renderInline(found[1])}</p>\n"
            f"<details><summary>See the answer</summary>\n\n{found[2]}\n\n</details></section>"
        ),
        text,
    )

    def link(found: re.Match[str]) -> str:
        name = slug(Path(unquote(found[2])).stem)
        return f"[{found[1]}](#/lesson/{name})" if name in lessons else found[1]

    html = markdown.render(re.sub(r"\[([^\]]*)\]\(<?([^):]+)\.md>?\)", link, text))
    html = re.sub(r'(<img|<a) (src|href)="(?!\w+:|[#/])', r'\1 data-\2="', html)
    html = html.replace("<table>", '<table tabindex="0">')
    return re.sub(
        r"<code>([^<\n]+)</code>(?!</(pre|a)>)", lambda found: _linked(found[1], course), html
    )


def _linked(code: str, course: Course) -> str:
    """The name of an exercise leads to it, and a command that watches a learner to Watch."""
    if code in course.exercises:
        return f'<a href="#/exercise/{code}"><code>{code}</code></a>'
    if (scene := scene_of(unescape(code))) and scene["learner"] and not scene["options"]:
        first = "mine." * scene["mine"] + scene["learner"]
        query = urlencode({"problem": scene["problem"], "first": first, "second": ""})
        return f'<a href="#/watch?{escape(query)}"><code>{code}</code></a>'
    return f"<code>{code}</code>"


def _equation(latex: str) -> str:
    """A prime is set as text, since without a font for maths it would float far too high."""
    latex = latex.replace(PRIME, PRIME_AS_TEXT).replace("{aligned}", "{align*}")
    typeset = convert(latex, display="block")
    return f"<div class='equation'>{typeset}</div>"


def _line(text: str) -> str:
    """If it wraps, it hangs under its last column, so that a map beside it stays a map."""
    column = re.match(r".{0,30} {3}(?=\S)", text)
    hang = max(column.end() if column else 0, len(text) - len(text.lstrip()) + 4)
    return f'<span style="--hang: {hang}ch">{escape(text)}\n</span>'


def renderer(*, html: bool) -> MarkdownIt:
    """A block of commands that play or solve becomes those problems, live."""

    def block(_: object, tokens: Any, index: int, *__: object) -> str:
        code = tokens[index].content
        if all(scenes := [scene_of(line) for line in code.splitlines()]):
            return f'<div data-scenes="{escape(json.dumps(scenes))}"></div>\n'
        lines = "".join(map(_line, code.rstrip().splitlines()))
        return f'<pre tabindex="0"><code>{lines}</code></pre>\n'

    markdown = MarkdownIt("commonmark", {"html": html}).enable("table")
    for kind in "fence", "code_block":
        markdown.add_render_rule(kind, block)
    return markdown
