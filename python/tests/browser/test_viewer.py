"""The viewer in a real Chromium. Set SCREENSHOTS to a folder to keep a picture of each view."""

import json
import os
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from support import ROOT, longline_says, trace

import longline

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test on anything in the console, and on any request to another server."""
    with browser.new_page(viewport={"width": 1366, "height": 900}) as page:
        page.problems = []
        page.on("console", lambda message: page.problems.append(message.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.on("dialog", lambda dialog: page.problems.append(dialog.message))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or page.problems.append(request.url))
        expect.set_options(timeout=30_000)
        yield page
        assert page.problems == []


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def settle(page):
    page.wait_for_selector("#play[aria-busy=false]")


def start(page, game, **settings):
    page.select_option("[name=game] >> nth=0", game)
    for key, value in settings.items():
        page.fill(f"#setup [name={key}]", str(value))
    page.get_by_role("button", name="Start").first.click()
    settle(page)


def finish(page, tmp_path):
    """Saves the game that was played, and has the command check it."""
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "game.jsonl")
    assert "ok: 1 games" in longline_says("replay", "--check", tmp_path / "game.jsonl")
    return json.loads((tmp_path / "game.jsonl").read_text())


def test_fleet_is_played_by_clicks(page, serve, tmp_path):
    page.goto(serve().url)
    expect(page.locator("#summary")).to_contain_text("auction")
    photograph(page, "start")
    start(page, "fleet", players=3, seed=2)
    on_board = 0
    for move in range(1000):
        if page.is_visible("#save"):
            break
        page.click("#hint")
        settle(page)
        hinted = page.get_attribute("#moves [aria-pressed=true]", "value")
        if move in (0, 58):
            photograph(page, f"fleet-{move}")
        card = page.locator(f".legal[data-actions~='{hinted}']")
        on_board += card.count() > 0
        (card.first if card.count() else page.locator("#follow")).click()
        settle(page)
    game = finish(page, tmp_path)
    expect(page.locator("#status")).to_contain_text(f"You scored {game['scores'][0]}")
    assert on_board > 20


def test_an_auction_is_played_by_a_click(page, serve):
    page.goto(serve().url)
    start(page, "auction", values=2, reserve=2, seed=1)
    page.get_by_role("button", name="pass", exact=True).click()
    settle(page)
    photograph(page, "auction")
    expect(page.locator("#status")).to_have_text("You share the win. You scored 0, against 0.")


def test_kalapaniikki_is_played_by_clicks(page, serve, tmp_path):
    page.goto(serve().url)
    start(page, "kalapaniikki", players=3, target_vp=4, seed=1)
    photograph(page, "kalapaniikki-draft")
    placed = []
    while not page.is_visible("#save"):
        if page.is_visible("#placer"):
            page.click("#rotate")
            if len(placed) in (13, 14, 15):
                photograph(page, f"kalapaniikki-{len(placed)}")
            box = page.locator(".preview").last.bounding_box()
            page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
            placed.append(page.get_attribute("#poses [aria-pressed=true]", "title"))
            page.mouse.click(x, y)
        else:
            page.click("#hint")
            settle(page)
            page.click("#follow")
        settle(page)
    photograph(page, "kalapaniikki-end")
    game = finish(page, tmp_path)
    mine = [int(m.split()[1]) for m, s in zip(game["moves"], game["seats"], strict=True) if s == 0 and "place" in m]
    assert placed == [f"{'Mirrored' if o >= 4 else 'As drawn'}, turned {o % 4} quarters" for o in mine]


def test_backpack_is_played_by_keyboard_in_a_narrow_window(page, serve):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(serve().url)
    page.select_option("#setup [name=game]", "backpack")
    page.fill("#setup [name=seed]", "3")
    page.keyboard.press("Enter")
    settle(page)
    for key in "r", "r", "ArrowRight":
        page.keyboard.press(key)
    squares = "all => all.map(r => r.getAttribute('x') + ',' + r.getAttribute('y'))"
    previewed = page.eval_on_selector_all(".preview", squares)
    page.keyboard.press("Enter")
    settle(page)
    photograph(page, "backpack-narrow")
    drawn = page.eval_on_selector_all(".board rect[fill='#f4a3a0']", squares)
    corners = [{tuple(float(n) // 88 for n in at.split(",")) for at in found} for found in (previewed, drawn)]
    assert corners[0] == corners[1], "the piece lands where it was previewed"
    for _ in range(4):
        for key in "h", "Enter":
            page.keyboard.press(key)
            settle(page)
    expect(page.locator("#status")).to_contain_text("Finished")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_training_session_is_watched_undisturbed(page, serve):
    server, stop, frames = serve("--token=open sesame"), threading.Event(), []
    envs = longline.make_vec("fleet", 64, url=server.url, token="open sesame", seed=0)

    def train():
        while not stop.wait(0.02):
            frames.append(trace(envs, 1, None)[1][0])

    (trainer := threading.Thread(target=train)).start()
    try:
        page.goto(f"{server.url}/#watch")
        page.fill("[name=token]", "open sesame")
        photograph(page, "token")
        page.keyboard.press("Enter")
        page.fill("#lens [name=env]", "5")
        first = page.text_content("#watch svg")
        expect(page.locator("#watch svg")).not_to_have_text(first)
        expect(page.locator("#throughput")).not_to_have_text("0")
        photograph(page, "watch")
    finally:
        stop.set()
        trainer.join()
    assert (frames[-1] == trace(longline.make_vec("fleet", 64, seed=0), len(frames), None)[-1][0]).all()


def test_a_transcript_is_stepped_through(page, serve, tmp_path):
    page.goto(f"{serve().url}/#replay")
    page.set_input_files("#tape [name=file]", ROOT / "testdata" / "kalapaniikki.jsonl.gz")
    position, board = page.locator("#position"), page.locator("#replay svg")
    expect(position).to_contain_text("After move 0 of")
    first = board.text_content()
    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(position).to_contain_text("After move 2 of")
    assert board.text_content() != first
    page.get_by_role("button", name="Back").dblclick()
    expect(board).to_have_text(first)
    page.get_by_role("button", name="End").click()
    expect(board).to_contain_text("Game over")
    photograph(page, "replay")

    (tmp_path / "cut.jsonl").write_text('\n{"game": "fle', "utf-16")
    page.set_input_files("#tape [name=file]", tmp_path / "cut.jsonl")
    expect(page.get_by_role("alert")).to_contain_text("Line 2 is not a whole game")


def test_names_stay_text_and_errors_are_words(page, serve, tmp_path):
    name = "<script>alert(1)</script>"
    content = (ROOT / "env" / "kalapaniikki" / "content.json").read_text().replace('"roach"', json.dumps(name))
    (tmp_path / "content.json").write_text(content.replace("hand-auger", name), "utf-8-sig")
    page.goto(serve().url)
    page.set_input_files("#setup [name=file]", tmp_path / "content.json")
    start(page, "kalapaniikki", players=1)
    page.get_by_role("button", name=f"take {name}").click()
    settle(page)
    page.locator("#moves button").first.click()
    expect(page.locator("#play svg text", has_text=name).first).to_be_visible()
    assert page.locator("main script").count() == 0

    page.click("summary")
    start(page, "fleet")  # with the fish as its content
    expect(page.get_by_role("alert")).to_contain_text('config.content has an unknown key "fish"')
    assert "400" in page.problems.pop()  # the browser logs each refusal
