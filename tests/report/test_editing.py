"""Corrections in the web app, through a real server on loopback."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from harken import Workspace


def save(tab, button, **fields):
    tab.page.get_by_role("button", name=button, exact=True).first.click()
    for name, value in {**fields, "who": "Tester"}.items():
        control = tab.page.locator(f"dialog [name={name}]")
        control.select_option(value) if name in ("into", "theme", "status") else control.fill(value)
    tab.page.get_by_role("button", name="Save", exact=True).click()


def test_corrections_show_at_once_survive_a_reload_and_can_be_undone(tab, browsing, editable, demo):
    first, second, third = [theme for theme in demo.themes if theme["side"] == "concern"][:3]
    heading, lede = tab.page.locator("h1"), tab.page.locator(".lede")
    with browsing.serving(editable) as address:
        tab.open(address, f"themes?theme={first['theme_id']}")
        save(tab, "Rename", title=second["theme"])
        expect(tab.page.get_by_role("alert")).to_contain_text("Another theme is called")
        assert "400" in tab.problems.pop()
        tab.page.keyboard.press("Escape")

        save(tab, "Rename", title="Our <i>own</i> title", why="Clearer")
        expect(heading).to_have_text("Our <i>own</i> title")
        tab.page.reload()
        expect(heading).to_have_text("Our <i>own</i> title")

        save(tab, "Not privacy")
        expect(lede).to_contain_text(f"{first['reviews'] - 1} reviews")

        tab.open(address, f"themes?theme={second['theme_id']}")
        save(tab, "Merge", into=first["theme_id"])
        expect(heading).to_have_text("Our <i>own</i> title")

        tab.press(".topics a.name")
        save(tab, "Move", theme=third["theme_id"])
        expect(tab.page.locator(".trail")).to_contain_text(third["theme"])

        tab.open(address, f"policies?{urlencode({'policy': demo.policies[0]['policy'], 'concern': 'N2'})}")
        save(tab, "Correct", status="does", why="Seen at sign-up")
        expect(tab.page.locator(".answers .open")).to_contain_text("Set by Tester. Seen at sign-up")

        for view in ("overview", "trends", "compare", "crosscheck", "policies?tab=search&says=erase&by=meaning"):
            assert tab.open(address, view).locator(".empty").count() == 0
        assert tab.page.locator("blockquote").count() > 0

        tab.open(address, "data")
        save(tab, "Undo")
        expect(tab.page.locator("main")).to_contain_text("Undone by Tester")
        tab.drawn()

    edits = Workspace(editable).table("edits").to_pylist()
    assert [edit["kind"] for edit in edits] == ["rename", "not_privacy", "merge", "move", "finding"]
    assert (edits[0]["who"], edits[0]["why"]) == ("Tester", "Clearer")
