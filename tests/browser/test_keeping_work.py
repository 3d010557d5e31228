"""Work is never lost."""

import json
import shutil
import zipfile
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.tools.our_course import EXERCISES

from .student import check, editor, export, solution, write


def test_it_survives_a_reload_a_second_tab_and_a_crash(page, site):
    write(page, site, "bandit", "first = 1")
    page.reload()
    expect(editor(page)).to_have_text("first = 1")
    write(other := page.context.new_page(), site, "bandit", "second = 2")
    expect(editor(page)).to_have_text("second = 2")
    other.keyboard.type("3")
    expect(editor(page)).to_have_text("second = 23")
    page.close()
    with suppress(Error):
        other.goto("chrome://crash", timeout=5_000)
    (again := page.context.new_page()).goto(f"{site}#/exercise/bandit")
    expect(editor(again)).to_have_text("second = 23")


def test_it_survives_a_new_version_that_changes_one_stub_and_drops_another(
    page, site, host, tmp_path
):
    folder, address = host[0] / "versions", f"{host[1]}versions/"
    shutil.copytree(host[0] / "a class/rl", folder)
    for name in "bandit", "taxi":
        write(page, address, name, f"my_{name} = 1")
    content = json.loads((path := next(folder.glob("assets/*/course.json"))).read_bytes())
    kept = (each for each in content["exercises"] if each["name"] != "taxi")
    content["exercises"] = [each | {"stub": "new = 1"} for each in kept]
    path.write_text(json.dumps(content), encoding="utf-8")
    old = path.parent.name
    check(page)  # by then, nothing of the old version is still loading
    path.parent.rename(folder / "assets/new")
    index = (folder / "index.html").read_text("utf-8")
    (folder / "index.html").write_text(index.replace(old, "new"), encoding="utf-8")
    page.goto(f"{address}?again#/exercise/bandit")
    expect(editor(page)).to_have_text("my_bandit = 1")
    with zipfile.ZipFile(export(page, f"{address}?again", tmp_path / "a.zip")) as work:
        assert work.read("my_work/exercises/taxi.py") == b"my_taxi = 1"
        assert work.read("my_work/exercises/sarsa.py") == b"new = 1"


def test_a_reset_can_be_undone_even_after_a_reload(page, site):
    write(page, site, "bandit", "mine = 1")
    page.get_by_role("button", name="Reset").click()
    page.get_by_role("button", name="Undo").click()
    expect(editor(page)).to_have_text("mine = 1")
    page.get_by_role("button", name="Reset").click()
    page.reload()
    expect(editor(page)).not_to_have_text("mine = 1")
    page.get_by_label("Earlier versions").select_option(index=1)
    expect(editor(page)).to_have_text("mine = 1")


def test_a_full_storage_is_said_and_the_work_can_still_be_exported(page, site, tmp_path):
    page.goto(site)
    page.evaluate("""() => {
        for (let size = 1 << 22, n = 0; size; n++)
            try { localStorage.setItem(n, "x".repeat(size)) } catch { size >>= 1 }
    }""")
    write(page, site, "bandit", "mine = 1")
    expect(page.get_by_role("alert")).to_contain_text("cannot be saved")
    with zipfile.ZipFile(export(page, site, tmp_path / "a.zip")) as work:
        assert work.read("my_work/exercises/bandit.py") == b"mine = 1"


def test_an_import_takes_a_zip_as_windows_saves_it_and_keeps_what_it_replaces(page, site, tmp_path):
    write(page, site, "sarsa", "mine = 1")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as work:
        work.writestr("RL/Exercises/SARSA.py", "\ufeff" + solution("sarsa").replace("\n", "\r\n"))
        work.writestr("RL/corrections/qlearning.py", solution("qlearning"))
    (tmp_path / "b.zip").write_bytes(b"no zip")
    page.goto(f"{site}#/")
    page.locator("[type=file]").set_input_files(tmp_path / "b.zip")
    expect(page.get_by_text("neither a zip nor a Python file")).to_be_visible()
    page.locator("[type=file]").set_input_files(tmp_path / "a.zip")
    expect(page.get_by_text("Imported sarsa.")).to_be_visible()
    expect(page.get_by_text("1 of 12 required")).to_be_visible()
    page.goto(f"{site}#/exercise/sarsa")
    page.get_by_label("Earlier versions").select_option(index=1)
    expect(editor(page)).to_have_text("mine = 1")


def answer(page):
    return page.locator(".answers textarea").first


def saved(page, name):
    return page.evaluate(
        "name => Object.entries(localStorage).find(([key]) => key.endsWith(name))[1]",
        f"work:{name}",
    )


def test_two_tabs_extend_one_answer(page, site):
    page.goto(f"{site}#/exercise/bandit")
    answer(page).press_sequentially("one")
    (other := page.context.new_page()).goto(f"{site}#/exercise/bandit")
    answer(other).click()
    other.keyboard.type(" two")
    expect(answer(page)).to_have_value("one two")
    page.keyboard.type(" three")
    expect(answer(other)).to_have_value("one two three")


def test_a_tab_that_missed_a_change_does_not_overwrite_it(page, site):
    write(page, site, "bandit", "first = 1")
    # A tab gets no event for what it stores itself.
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.endsWith("work:bandit"));
        localStorage.setItem(key, "theirs = 0; " + localStorage[key]);
    }""")
    page.keyboard.type("2")
    expect(editor(page)).to_have_text("theirs = 0; first = 12")


@pytest.mark.parametrize("keys", [["ControlOrMeta+a", "x"], ["Backspace"] * 70])
def test_a_large_deletion_leaves_a_version(page, site, keys):
    write(page, site, "bandit", code := "mine = " + "1" * 70)
    for key in keys:
        page.keyboard.press(key)
    page.goto(f"{site}#/")
    page.reload()
    page.goto(f"{site}#/exercise/bandit")
    page.get_by_label("Earlier versions").select_option(index=1)
    expect(editor(page)).to_have_text(code)


def test_each_check_leaves_a_version(page, site):
    write(page, site, "bandit", "mine = 1")
    check(page)
    editor(page).click()
    page.keyboard.type("2")
    page.get_by_label("Earlier versions").select_option(index=1)
    expect(editor(page)).to_have_text("mine = 1")


@pytest.mark.parametrize("is_pasted", [False, True])
def test_undo_in_the_editor_leaves_the_answer_alone(page, site, is_pasted):
    if is_pasted:
        write(page, site, "bandit", solution("bandit"))
    else:
        page.goto(f"{site}#/exercise/bandit")
        editor(page).focus()
        page.keyboard.type("mine")
    answer(page).press_sequentially("Because of luck.")
    editor(page).focus()
    page.keyboard.press("ControlOrMeta+z")
    expect(answer(page)).to_have_value("Because of luck.")
    stub = EXERCISES["bandit"].statement.stub
    assert saved(page, "bandit") == stub.replace('r"""\n', 'r"""\nBecause of luck.')


@pytest.mark.parametrize("is_granted", [False, True])
def test_it_reminds_to_export_until_the_storage_is_persistent(page, site, is_granted):
    page.add_init_script(f"""
        navigator.storage.persist = async () => (window.isAsked = true);
        navigator.storage.persisted = async () => window.isAsked && {str(is_granted).lower()};
    """)
    page.goto(f"{site}#/exercise/bandit")
    reminder = page.get_by_text("This browser may delete your work")
    expect(reminder).to_be_visible()
    write(page, site, "bandit", "mine = 1")
    assert page.evaluate("window.isAsked")
    expect(reminder).to_have_count(0 if is_granted else 1)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("while True: pass", "while True: pass"),
        ("while True: print('flood' * 99)", "the rest of the output is dropped"),
        ("sum(range(10**15))", "Endless loop"),
        ("rewards = [[0] * 10**6 for _ in range(10**6)]", "Out of memory"),
        ("discounted_return(rewards, discount)", "RecursionError"),
    ],
)
def test_runaway_code_is_stopped_and_the_next_check_works(page, site, line, said):
    right = solution("discounted_return")
    write(page, site, "discounted_return", right.replace("    total = 0.0", f"    {line}"))
    assert said in check(page).inner_text()
    write(page, site, "discounted_return", right)
    assert "passed" in check(page).inner_text()
