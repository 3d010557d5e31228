"""The site in Chromium, served on the loopback address, on a first visit."""

import gzip
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from ai.reinforcement.course.site.build import build_site
from ai.reinforcement.course.site.serving import server_for

from .commands import COURSE, SARSA
from .timing import row, table

CHECK = """() => new Promise((resolve) => {
    const [began, outcome] = [performance.now(), document.querySelector(".outcome")];
    [...document.querySelectorAll("button")].find((each) => each.textContent === "Check").click();
    new MutationObserver(() => resolve((performance.now() - began) / 1000))
        .observe(outcome, { childList: true });
})"""
FRAMES = """() => new Promise((resolve) => {
    const times = [];
    const tick = (now) => times.push(now) < 120 ? requestAnimationFrame(tick) : resolve(times);
    requestAnimationFrame(tick);
})"""


def until(page, condition):
    """Seconds since the page was asked for."""
    return page.wait_for_function(f"() => ({condition}) && performance.now()").json_value() / 1e3


def settle(page):
    page.wait_for_timeout(600)
    until(page, "!document.querySelector('[aria-busy]')")


def checks(browser, site):
    (page := browser.new_page()).goto(f"{site}#/lesson/learning")
    row("a lesson is readable", until(page, "document.querySelector('.prose h1')"))
    page.close()
    (page := browser.new_page()).goto(f"{site}#/exercise/sarsa")
    row("the editor can check", until(page, "document.body.innerText.includes('is ready')"))
    wrong = SARSA.replace("reward + discount *", "reward +")
    for label, source in ("a known mistake", wrong), ("right", SARSA):
        page.get_by_role("textbox", name="Your code").press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
        times = [(page.evaluate(CHECK), settle(page))[0] for _ in range(5)]
        row(f"checking SARSA, {label}: first, then median", f"{times[0]:.2f}, {median(times):.2f}")
    return page


def watching(page, site):
    page.goto(f"{site}#/lesson/planning")
    settle(page)
    began = time.perf_counter()
    page.get_by_label("discount").last.fill("0.95")
    until(page, "!document.querySelector('[aria-busy]')")
    row("a slider solves the swamp isle again", time.perf_counter() - began)
    page.goto(f"{site}#/watch?problem=painted")
    for side in "Rows", "Columns":
        page.get_by_label(side).select_option("30")
    began = time.perf_counter()
    settle(page)
    row("two learners record 8,000 steps on a 30x30 grid", time.perf_counter() - began)
    page.get_by_label("Speed").select_option(label="3000 a second")
    page.get_by_role("button", name="Run").click()
    times = page.evaluate(FRAMES)
    rate = 1e3 * (len(times) - 1) / (times[-1] - times[0])
    row("they run at 3,000 steps a second", f"{rate:.0f} frames a second")


def main():
    table("The site", "what", "seconds")
    with TemporaryDirectory() as name, server_for(Path(name), 0) as server:
        began = time.perf_counter()
        build_site(COURSE, Path(name))
        row("building it, with npm's and pip's caches full", time.perf_counter() - began)
        Thread(target=server.serve_forever, daemon=True).start()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            site = f"http://127.0.0.1:{server.server_port}/"
            watching(checks(browser, site), site)
        server.shutdown()
        files = (path.read_bytes() for path in Path(name).rglob("*") if path.is_file())
        size = sum(len(gzip.compress(content, 6)) for content in files)
        row("all its files, gzipped", f"{size / 1e6:.1f} MB")
