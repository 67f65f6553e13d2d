"""The HTML report in headless Chromium."""

import shutil
import site
from collections.abc import Callable, Iterator
from typing import Any

import pytest

import packages
from machine import Machine

MARKUP = '<script>document.title = "ran"</script><img src="missing.png" onerror="alert(1)">'
# The costliest needs a thousands separator, so that sorting its figure as text would misplace it.
TOOLS = {
    "list_notes": "Lists the notes. " * 20,
    "search_notes": "Searches the notes. " * 400 + "Finds a zebra.",
    "delete_note": f"Deletes a note. {MARKUP}",
    "export_notes": "Is filtered out, so it has no cost.",
}
# Playwright is installed on first use, so its types cannot be imported here.
Browser = Page = Any
Open = Callable[..., Page]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    [libraries] = packages.pypi("playwright==1.66.1").glob("lib/*/site-packages")
    site.addsitedir(str(libraries))
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def open_report(browser: Browser, machine: Machine) -> Iterator[Open]:
    """Opens the report. The test fails if the page asks for anything or logs an error."""
    tools = [
        {"name": name, "description": text, "inputSchema": {"type": "object"}}
        for name, text in TOOLS.items()
    ]
    machine.write(machine.lab / "catalogues/notes.json", {"tools": tools})
    machine.write(
        machine.home / ".codex/config.toml",
        f"[mcp_servers.notes]\ncommand = '{machine.mock_server}'\nargs = ['notes']\n"
        "disabled_tools = ['export_notes']\n",
    )
    file = machine.root / "report.html"
    done = machine.run("installed", "--launch", "--out", file)
    assert done.returncode == 0, done.stderr
    requests, errors = set(), []

    def open_page(**options: object) -> Page:
        page = browser.new_page(offline=True, **options)
        page.set_default_timeout(20_000)
        page.on("request", lambda request: requests.add(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert requests == {file.as_uri()}
    assert errors == []


def shown_tools(page: Page) -> list[str]:
    return page.locator("[data-search] tbody tr:visible th > strong").all_inner_texts()


def test_tools_sort_by_keyboard_with_unknown_last(open_report: Open) -> None:
    page = open_report()
    by_cost = ["search_notes", "list_notes", "delete_note"]

    page.get_by_role("button", name="Tool", exact=True).click()
    assert shown_tools(page) == sorted(TOOLS)
    page.get_by_role("button", name="Loaded by").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert shown_tools(page) == [*by_cost, "export_notes"]
    page.keyboard.press("Space")
    assert shown_tools(page) == [*reversed(by_cost), "export_notes"]
    assert page.locator("[aria-sort=ascending]").all_inner_texts() == ["Tokens"]


def test_search_reaches_the_end_of_a_folded_description(open_report: Open) -> None:
    page = open_report()
    search = page.get_by_role("searchbox", name="Search Tools")

    for words, found in [("ZEBRA notes", ["search_notes"]), ("destructive", ["delete_note"])]:
        search.fill(words)
        assert shown_tools(page) == found
    search.fill("(.*")
    assert page.get_by_role("status").inner_text() == "0 of 4 shown"
    search.fill("")
    assert len(shown_tools(page)) == len(TOOLS)


def test_a_script_tag_in_a_description_stays_text(open_report: Open) -> None:
    page = open_report()

    assert MARKUP in page.locator("[data-search] tr", has_text="delete_note").inner_text()
    assert page.title() == "toolscore report"
    assert page.locator("main script, img").count() == 0


def test_the_page_reads_without_scripts_on_a_phone(open_report: Open) -> None:
    page = open_report(java_script_enabled=False, viewport={"width": 360, "height": 700})

    assert sorted(shown_tools(page)) == sorted(TOOLS)
    assert page.locator("input, button").count() == 0
    assert page.locator("[role=img][aria-label^='notes: ']:visible").count() == 2
    # This report has findings only for the server's author, which start folded.
    page.locator("details.fold", has_text="Fix:").first.locator("summary").click()
    assert page.get_by_text("Fix:").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_follows_the_colour_scheme(open_report: Open) -> None:
    def brightness(scheme: str, part: str) -> int:
        colour = open_report(color_scheme=scheme).evaluate(
            f"getComputedStyle(document.body).{part}"
        )
        return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) // 3

    assert brightness("light", "color") < 60 < 200 < brightness("light", "backgroundColor")
    assert brightness("dark", "backgroundColor") < 60 < 200 < brightness("dark", "color")
