"""What a person does on the page."""

import json
import os

from support import longline_says

PHONE = {"width": 390, "height": 720}
PHONE_ON_ITS_SIDE = {"width": 844, "height": 340}


def photograph(page, name):
    """In Firefox, Playwright would add a style that the page forbids."""
    if (folder := os.environ.get("SCREENSHOTS")) and page.context.browser.browser_type.name == "chromium":
        page.screenshot(path=f"{folder}/{name}.png")


def settle(page, view="#play"):
    page.wait_for_selector(f"{view}[aria-busy=false]")


def fill(page, game, **settings):
    page.select_option("#setup [name=game]", game)
    for key, value in settings.items():
        field = f"#setup [name={key}]"
        (page.select_option if page.locator(f"#setup select[name={key}]").count() else page.fill)(field, str(value))


def start(page, game=None, **settings):
    if game:
        fill(page, game, **settings)
    page.click("#setup > .primary")
    page.wait_for_selector("#turn")
    settle(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def follow_hints(page, moves=1000):
    """Presses H and Enter from within the page, which is many times quicker."""
    script = """async (moves) => {
      for (; moves > 0 && document.querySelector("#save").hidden; moves--) {
        for (const button of ["#hint", "#moves [aria-pressed=true]"]) {
          (document.querySelector(button) ?? document.querySelector("#place")).click();
          while (document.querySelector("#play").ariaBusy === "true") await new Promise((go) => setTimeout(go));
        }
      }
    }"""
    page.evaluate(script, moves)


def log(page, view="#play"):
    return page.locator(f"{view} .log li").all_text_contents()


def preview(page):
    """Returns the rows and columns of the piece that is shown."""
    script = """all => all.map((r) => ["y", "x"].map((axis) =>
      Math.round((r.getAttribute(axis) - document.querySelector(".grid").getAttribute(axis))
        / r.getAttribute("width"))))"""
    return sorted(map(tuple, page.eval_on_selector_all(".preview", script)))


def transcript(page, server, tmp_path):
    """Returns the game that was played, once the command has checked it."""
    text = page.evaluate("url => fetch(url).then((reply) => reply.text())", f"{session(page, server)}/transcripts")
    (tmp_path / "game.jsonl").write_text(text)
    assert "ok: 1 games" in longline_says("replay", "--check", tmp_path / "game.jsonl")
    return json.loads(text)


def session(page, server):
    return f"{server.url}/v1/envs/{page.evaluate('location.hash').split('/')[1]}"


def described(page, server):
    return page.evaluate("url => fetch(url).then((reply) => reply.json())", session(page, server))


def on_screen(page, selector):
    box, size = page.locator(selector).first.bounding_box(), page.viewport_size
    return (
        min(box["x"], box["y"]) >= 0
        and box["x"] + box["width"] <= size["width"]
        and box["y"] + box["height"] <= size["height"] + 1
    )


def smallest_text(page, view):
    script = "all => Math.min(...all.map((t) => t.getAttribute('font-size') * t.getScreenCTM().a))"
    return page.eval_on_selector_all(f"{view} .board text", script)
