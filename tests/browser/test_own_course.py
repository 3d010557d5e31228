"""An instructor's own course, as a graded site."""

import json
import zipfile

from playwright.sync_api import expect

from ai.reinforcement.course.manifest import read_course
from ai.reinforcement.course.site.build import build_site

from .student import AI_RL, WRONG_SARSA, check, editor, settled, write

LESSON = r"""# A detour

$$
\begin{aligned} a &= b \\ c &= d \end{aligned}
$$

See the [slides](week%202.pdf).

```text
ai-rl play docs/lessons/corridor.txt
```
"""


def all_bytes_of(folder):
    for path in (path for path in folder.rglob("*") if path.is_file()):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from map(archive.read, archive.namelist())
        yield path.read_bytes()


def test_two_weeks_of_it(page, host, python, tmp_path):
    python(*AI_RL, "init", "own", "--corrections", "--source", "x")
    python(*AI_RL, "new", "paying", cwd=tmp_path / "own")
    files = {"Détour 2.md": LESSON, "week 2.pdf": "slides", "corridor.txt": "S . G"}
    for name, text in (files | {"exam.txt": "kept for the exam"}).items():
        (tmp_path / "own/docs/lessons" / name).write_text(text, encoding="utf-8")
    course, folder, site = read_course(tmp_path / "own"), host[0] / "graded", f"{host[1]}graded/"
    build_site(course, folder, exercises=course.select(["sarsa,paying"]), graded=True)
    everything = b"".join(all_bytes_of(folder))
    secrets = "learn(held, 0.0)", "sum(reward > 0", "def reinforcement_learning_magic"
    assert [secret for secret in secrets if secret.encode() in everything] == []
    assert b"kept for the exam" not in everything
    content = json.loads(next(folder.glob("assets/*/course.json")).read_bytes())
    assert [lesson["name"] for lesson in content["lessons"]] == ["learning", "détour_2", "glossary"]

    page.goto(site)
    page.get_by_role("link", name="A detour").click()
    settled(page)
    expect(page.locator("mtr")).to_have_count(2)
    expect(page.locator(".player canvas").first).to_have_css("aspect-ratio", "3 / 1")
    slides = page.get_by_role("link", name="slides").get_attribute("href")
    assert page.request.get(slides).text() == "slides"

    page.goto(f"{site}#/exercise/paying")
    expect(page.locator("h1")).to_contain_text("Count the steps")
    editor(page).fill(course.exercises["paying"].correction)
    assert "paying: passed" in check(page).inner_text()
    expect(page.get_by_role("textbox", name="The correction")).to_have_count(0)
    write(page, site, "sarsa", WRONG_SARSA)
    text = check(page).inner_text()
    assert ("Your code computed" in text, "Likely mistake" in text) == (True, False)

    (own := folder / "assets/handout.pdf").write_bytes(b"mine")
    sarsa = course.select(["sarsa"])
    notes = build_site(course, folder, exercises=sarsa, revealed=sarsa)
    assert "stays graded" in notes[-2]
    assert (notes[-1].endswith("keep their work: paying"), own.read_bytes()) == (True, b"mine")
    assert len(list(folder.glob("assets/*/course.json"))) == 1
    assert b"sum(reward > 0" not in b"".join(all_bytes_of(folder))
    page.reload()
    editor(page).click()
    assert "Likely mistake" in check(page).inner_text()
    page.get_by_role("button", name="Correction").click()
    expect(page.get_by_role("textbox", name="The correction")).to_be_visible()
    page.goto(f"{site}#/exercise/paying")
    expect(page.get_by_text("This course has no page")).to_be_visible()
