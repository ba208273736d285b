import json
import re
import signal
import subprocess
import sys

import numpy as np
import pytest
from driving import (
    PHONE,
    PHONE_ON_ITS_SIDE,
    described,
    fill,
    follow_hints,
    log,
    on_screen,
    photograph,
    press,
    preview,
    session,
    settle,
    smallest_text,
    start,
    transcript,
)
from playwright.sync_api import expect
from support import ROOT, longline_says

import longline


def test_fleet_is_told_as_it_goes_and_explained_at_its_end(page, server, tmp_path):
    photograph(page, "start")
    start(page, "fleet", players=3, seed=2)
    follow_hints(page, 56)
    while not page.locator(".hinted").count():  # on to a move that has a place on the board
        follow_hints(page, 1)
        page.click("#hint")
        settle(page)
    before = log(page)
    photograph(page, "fleet")
    hinted = page.get_attribute("#moves [aria-pressed=true]", "value")
    page.locator(f".legal[data-actions~='{hinted}']").first.click()
    settle(page)
    assert before + page.locator(".log .fresh").all_text_contents() == log(page) != before
    assert 0 < page.locator(".changed").count() < 25
    follow_hints(page)
    photograph(page, "fleet-end")
    game = transcript(page, server, tmp_path)
    expect(page.locator("#play .ending")).to_contain_text(re.compile("last crate|licenses ran out"))
    cells = [
        [int(n) for n in row.locator("td").all_text_contents()]
        for row in page.locator("#play .ending tr:has(td)").all()
    ]
    assert np.sum(cells, 0).tolist() == game["scores"]
    expect(page.locator("#status")).to_contain_text(f"Seat {game['winners'][0]} (")
    assert not [line for line in log(page) if re.match(r"Seat [12] (draws|discards|pays with|makes) a \w+ card", line)]
    assert [line for line in log(page) if re.match(r"Seat 0 \(you\) draws a \w+ card", line)]
    if page.context.browser.browser_type.name == "chromium":  # Playwright is not told of Firefox's downloads
        with page.expect_download() as download:
            page.click("#save")
        assert json.loads(download.value.path().read_text()) == game


def test_a_game_outlasts_a_reload_and_can_be_undone(page, server):
    start(page, "fleet", players=2, seed=1)
    expect(page.locator("#undo")).to_be_disabled()
    boards = []
    for _ in range(3):
        boards.append((page.text_content("#play .board"), log(page)))
        follow_hints(page, 1)
    now, address = page.text_content("#play .board"), page.evaluate("location.href")
    page.reload()
    expect(page.locator("#play .board")).to_have_text(now)
    expect(page.locator("#setup [name=players]")).to_have_value("2")
    page.refusals = True
    page.evaluate("location.hash = '#play/none'")
    expect(page.get_by_role("alert")).to_contain_text("no longer on the server")
    settle(page)
    assert page.evaluate("location.href") == address
    page.click("nav [href='#replay']")
    page.evaluate("history.back()")
    expect(page.locator("#turn")).to_be_visible()
    settle(page)

    page.click("#options summary")
    page.click("#setup > .primary")
    photograph(page, "confirm")
    page.get_by_role("button", name="Play on").click()
    page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator("#play .board")).to_have_text(now)
    for earlier in reversed(boards):
        settle(page)
        page.click("#undo")
        settle(page)
        assert (page.text_content("#play .board"), log(page)) == earlier
    follow_hints(page, 3)
    assert page.text_content("#play .board") == now

    page.click("#options summary")
    page.click("#setup > .primary")
    page.get_by_role("button", name="Start the new game").click()
    expect(page.locator("#undo")).to_be_disabled()
    assert page.evaluate("location.href") != address


@pytest.mark.parametrize(("apart", "moves"), [(200, 1), (500, 2)])
def test_a_double_click_is_one_move(page, server, apart, moves):
    """The test says when each click happened, since a busy machine may deliver it at any time."""
    start(page, "fleet", players=2, seed=1)
    box = page.locator("#moves button").nth(1).bounding_box()
    stamp = "(event) => Object.defineProperty(event, 'timeStamp', { value: times.shift() })"
    page.evaluate(f"(times) => addEventListener('click', {stamp}, true)", [0, apart])
    for _ in range(2):
        page.mouse.click(box["x"] + 9, box["y"] + 9)
        settle(page)
    assert described(page, server)["seq"] == moves


def test_networks_play_and_show_their_chances(page, server, tmp_path):
    longline.Network.expert("fleet", {"players": 2}).save(tmp_path / "mine.safetensors")
    fill(page, "fleet", players=2, seed=1)
    page.select_option("#opponents select", "expert")
    start(page)
    assert described(page, server)["opponents"] == ["expert"]
    press(page, "h")
    photograph(page, "hint")
    env = longline.make("fleet", config={"players": 2}, opponents="expert", seed=1)
    chances = np.sort(env.probabilities("expert"))[::-1]
    rated = page.locator("#likeliest small").all_text_contents()
    assert rated == [f" {chance:.0%} likely" if chance >= 0.005 else " <1% likely" for chance in chances[: len(rated)]]
    assert len(rated) == min(4, env.action_masks().sum())
    assert page.get_attribute("#moves [aria-pressed=true]", "value") == str(env.suggest("expert"))
    expect(page.locator("#outlook")).to_contain_text("It thinks that")
    page.select_option("#adviser", "mcts")
    page.click("#hint")
    expect(page.locator("#likeliest small").first).to_have_text("best")
    expect(page.locator("#likeliest small").last).to_contain_text("points worse")

    page.click("#options summary")
    page.set_input_files("#setup [name=network]", tmp_path / "mine.safetensors")
    expect(page.locator("#opponents option:checked")).to_have_text("mine.safetensors")
    start(page)
    assert described(page, server)["opponents"][0].startswith("net-")
    page.select_option("#adviser", label="from mine.safetensors")
    page.click("#hint")
    expect(page.locator("#likeliest small")).to_have_text(rated)


def test_a_sealed_auction_says_its_rule_and_hides_its_bids(page, server):
    start(page, "fleet", players=2, auction="second_price", seed=1)
    expect(page.locator("#play .board")).to_contain_text("one sealed bid each; the highest pays the next bid")
    follow_hints(page, 12)
    photograph(page, "sealed")
    assert "Seat 1 seals an answer." in log(page)
    assert not [line for line in log(page) if line.startswith("Seat 1 seals $")]
    seat, lot, price = re.findall(r"Seat (\d).* wins (\S+) for (\$\d+)", "\n".join(log(page)))[-1]
    expect(page.locator("#play .board")).to_contain_text(f"LAST LOT: {lot}, to seat {seat} for {price}")
    assert not [line for line in log(page) if "$0" in line]


def test_a_tie_is_explained(page, server):
    start(page, "auction", values=2, reserve=2, seed=1)
    page.get_by_role("button", name="Do not bid").click()
    expect(page.locator("#status")).to_have_text("Seat 0 (you) and seat 1 (heuristic) share the win.")
    expect(page.locator("#play .ending")).to_contain_text("Equal scores share the win.")
    photograph(page, "auction")


def test_the_piece_that_is_shown_is_the_one_placed(page, server, tmp_path):
    instance = {"board": ["#" * 9] * 9, "pieces": [{"shape": ["##", "#."], "count": 2}]}
    (tmp_path / "mine.json").write_text(json.dumps(instance))
    fill(page, "backpack")
    page.set_input_files("#setup [name=file]", tmp_path / "mine.json")
    page.wait_for_selector("#chosen")
    start(page)
    press(page, *["ArrowDown"] * 4, *["ArrowRight"] * 3, "ArrowUp")
    assert preview(page) == [(3, 3), (3, 4), (4, 3)]
    press(page, "r")
    assert preview(page) == [(3, 3), (3, 4), (4, 4)]
    press(page, "Enter", "h")
    hinted, grid = preview(page), page.locator(".grid").bounding_box()
    page.mouse.move(grid["x"] + grid["width"] * 0.7, grid["y"] + grid["height"] * 0.8)
    shown = preview(page)
    assert shown != hinted
    photograph(page, "backpack")
    press(page, "Enter")
    first, second = transcript(page, server, tmp_path)["moves"]
    assert first == "place 1 3 3"
    assert [*map(int, second.split()[2:])] == np.min(shown, 0).tolist()


def test_the_box_that_is_shown_is_the_one_placed(page, server, tmp_path):
    instance = {"container": [9, 8, 7], "items": [{"size": [4, 3, 2], "count": 3}]}
    (tmp_path / "mine.json").write_text(json.dumps(instance))
    fill(page, "boxes")
    page.set_input_files("#setup [name=file]", tmp_path / "mine.json")
    page.wait_for_selector("#chosen")
    start(page)
    press(page, "r", "r", "Enter", "ArrowRight", "r")
    shown = page.locator(".preview").first.get_attribute("points")
    photograph(page, "boxes")
    press(page, "Enter")
    drawn = [one.get_attribute("points") for one in page.locator("#play .board polygon").all()]
    assert any(
        np.allclose(*(np.array(re.split("[ ,]", one.strip()), float) for one in (shown, other)), atol=0.06)
        for other in drawn
    )
    press(page, "ArrowLeft", "Enter")
    assert transcript(page, server, tmp_path)["moves"][:2] == ["place 0 2", "place 1 1"]


@pytest.mark.parametrize(
    ("game", "settings", "moves"),
    [
        ("fleet", {"players": 4}, 40),
        ("fleet-auction", {"players": 2, "auction": "first_price"}, 7),
        ("kalapaniikki", {"players": 3, "target_vp": 3}, 27),
        ("kalapaniikki", {"players": 1, "target_vp": 1}, 4),
        ("auction", {"players": 4, "lots": 3, "format": "english", "values": 100}, 1),
        ("backpack", {"source": "random", "width": 16, "height": 16, "order": "free"}, 61),
        ("boxes", {"order": "free", "lookahead": 4}, 31),
    ],
)
def test_every_game_is_played_on_a_phone(page, server, game, settings, moves):
    start(page, game, seed=3, **settings)
    follow_hints(page, moves)
    photograph(page, name := f"{game}-{settings.get('players', 1)}")
    texts = sorted(page.locator("#play .board text").all_text_contents()[3:])
    page.set_viewport_size(PHONE)
    page.wait_for_selector("#play .board section")
    shown = page.locator("#play .board :is(text, h3)").all_text_contents()
    assert [text for text in texts if text not in shown and text != "GEAR"] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert smallest_text(page, "#play") >= 8.5
    if page.is_visible("#placer"):
        press(page, "ArrowRight", "r")
        page.locator(".preview").first.evaluate("piece => piece.scrollIntoView({block: 'center'})")
        box = page.locator(".preview").first.bounding_box()
        photograph(page, f"phone-{name}-placing")
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    else:
        page.locator("#moves button").last.click()
    settle(page)
    assert described(page, server)["seq"] == moves + 1
    for size in PHONE_ON_ITS_SIDE, PHONE:
        page.set_viewport_size(size)
        press(page, "h")
        photograph(page, f"phone-{name}-{size['width']}")
        assert all(on_screen(page, part) for part in ("#status", "#undo", "#turn .choices"))
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    if game == "kalapaniikki" and page.is_visible("#placer"):
        grid = page.locator(".grid").bounding_box()
        assert 0 <= grid["y"] < grid["y"] + grid["height"] <= page.locator("#turn").bounding_box()["y"]
    follow_hints(page)
    photograph(page, f"phone-{name}-end")
    assert on_screen(page, "#play .ending h2")
    page.click("#again")
    expect(page.locator("#play .ending")).to_be_hidden()


def test_the_form_shows_what_will_be_played(page, server, tmp_path):
    (path := tmp_path / "mine.json").write_text(longline_says("games", "fleet", "--json", "--set", "players=3"))
    fill(page, "fleet", players=2, seed=2**64 - 1)
    page.set_input_files("#setup [name=file]", path)
    expect(page.locator("#setup [name=players]")).to_have_value("3")
    page.fill("#setup [name=players]", "02")
    start(page)
    assert described(page, server)["players"] == 2
    env = longline.make("fleet", config={"players": 2}, opponents="heuristic", seed=2**64 - 1)
    assert (
        re.search(r"funds \$(\d+)", env.draw())[1]
        == re.search(r"pay up to \$(\d+)", page.text_content("#play .board"))[1]
    )
    assert all(
        name in page.text_content("#play .board")
        for name in re.findall(r"[a-z-]+", re.search("in the row: (.*)", env.draw())[1])
    )


def test_a_file_is_read_as_the_command_reads_it_and_can_be_mended(page, server, tmp_path):
    page.refusals, path = True, tmp_path / "mine.yaml"
    fill(page, "backpack")
    path.write_text("board: ['###']\npieces: [{shape: ['#'], valeu: 7}]\n", "utf-16")
    page.set_input_files("#setup [name=file]", path)
    expect(page.get_by_role("alert")).to_contain_text(
        'mine.yaml: config.instances[0].pieces[0] has an unknown key "valeu"'
    )
    path.write_text('// mended\n{"board": ["###"], "pieces": [{"shape": ["#"], "value": 7},]}')
    page.set_input_files("#setup [name=file]", path)
    expect(page.locator("#chosen")).to_contain_text("Using mine.yaml.")
    path.write_text("1 1 3 1 1 1 0 1 300")
    page.click("#setup > .primary")
    page.wait_for_selector("#turn, #error >> visible=true")
    if page.is_visible("#error"):  # not every browser may read a file again by itself
        expect(page.get_by_role("alert")).to_have_text("mine.yaml has changed since you chose it. Choose it again.")
        page.set_input_files("#setup [name=file]", path)
        page.wait_for_selector("#chosen")
        start(page)
    expect(page.locator("#play .board")).to_contain_text("worth 300")

    page.click("#options summary")
    page.click("#chosen button")
    start(page)
    expect(page.locator("#play .board")).to_contain_text("required")
    page.click("#options summary")
    page.set_input_files("#setup [name=file]", path)
    page.wait_for_selector("#chosen")
    start(page, "auction")
    expect(page.locator("#play .board")).to_contain_text("Auction, lot 1")


def test_names_stay_text_and_readable(page, server, tmp_path):
    name = "<script>alert(1)</script>-long"
    content = (ROOT / "env" / "kalapaniikki" / "content.json").read_text().replace('"roach"', json.dumps(name))
    (tmp_path / "content.json").write_text(content.replace("hand-auger", name), "utf-8-sig")
    fill(page, "kalapaniikki", players=1)
    page.set_input_files("#setup [name=file]", tmp_path / "content.json")
    page.wait_for_selector("#chosen")
    start(page)
    page.get_by_role("button", name=f"Take the {name}").click()
    settle(page)
    follow_hints(page, 1)
    photograph(page, "names")
    assert f"Seat 0 drafts the {name}." in log(page)
    expect(page.locator("#play svg text", has_text=re.compile("^<script>.*…$")).first).to_be_visible()
    assert min(page.eval_on_selector_all("#play svg text", "all => all.map((t) => +t.getAttribute('font-size'))")) >= 9
    assert page.locator("main script").count() == 0


def test_waiting_is_said_truly(page, server):
    page.refusals = True
    start(page, "fleet", players=2, seed=1)
    server.freeze()
    try:
        page.locator("#moves button").first.click()
        expect(page.locator("#status")).to_have_text("The others are thinking…")
        expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(page.locator("#status")).to_contain_text("Your move")
    expect(page.get_by_role("alert")).to_be_hidden()

    lose_a_reply = """() => {
      const real = fetch;
      window.fetch = (...args) => ((window.fetch = real), real(...args).then(() => Promise.reject(new TypeError())));
    }"""
    settle(page)
    page.evaluate(lose_a_reply)
    page.locator("#moves button").last.press("Enter")
    settle(page)
    assert described(page, server)["seq"] == 2
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_tab_that_is_behind_catches_up(page, server):
    page.refusals = True
    start(page, "fleet", players=2, seed=1)
    page.evaluate("url => fetch(url, {method: 'POST', body: '{\"actions\": [0]}'})", f"{session(page, server)}/step")
    page.click("#hint")
    expect(page.get_by_role("alert")).to_contain_text("had moved on elsewhere")
    assert "Seat 0 (you) passes on shrimp." in log(page)


def test_a_first_tap_shows_a_piece_and_a_second_places_it(page, server):
    page.set_viewport_size(PHONE)
    start(page, "backpack", seed=1)
    tap = """(square) => {
      const { x, y, width } = square.getBoundingClientRect();
      const at = { clientX: x + width / 2, clientY: y + width / 2, pointerType: "touch", bubbles: true, detail: 1 };
      document.querySelector(".grid").dispatchEvent(new PointerEvent("click", at));
    }"""
    for moves in 0, 1:
        page.locator(".preview").first.evaluate(tap)
        settle(page)
        assert described(page, server)["seq"] == moves


HOST = """
import longline

def cheapest(obs, mask, first):
    print("first" if first[0] else "later", flush=True)
    return mask.argmax(1)

longline.play("fleet", opponents=[cheapest, "heuristic"], config={"players": 3}, seed=1, browser=False)
"""


def test_a_person_plays_whole_games_against_a_python_function(page):
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE, text=True) as host:
        try:
            page.goto(next(line for line in host.stdout if line.startswith("Play at")).split()[-1])
            expect(page.locator("#rivals")).to_have_text("Seat 1 is a Python function. Seat 2 is heuristic.")
            settle(page)
            expect(page.locator("#undo")).to_be_hidden()
            follow_hints(page)
            expect(page.locator("#play .ending")).to_contain_text("win")
            photograph(page, "python")
            if page.context.browser.browser_type.name == "chromium":  # Playwright misses Firefox's downloads
                with page.expect_download() as download:
                    page.click("#save")
                assert "ok: 1 games" in longline_says("replay", "--check", download.value.path())

            page.click("#options summary")
            expect(page.locator("#setup [name=players]")).to_be_hidden()
            start(page)
            follow_hints(page, 5)
            expect(page.locator("#status")).to_contain_text("Your move")
        finally:
            host.send_signal(signal.SIGINT)
        asked = host.stdout.read().split()
    assert host.returncode == 0
    assert asked.count("later") > 10
    assert asked[-20:].count("first") == 1, "the second game has just begun"


def test_a_new_game_from_python_keeps_its_opponents(page):
    script = "import longline; longline.play('auction', opponents='mcts:sims=7', browser=False)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as host:
        try:
            page.goto(host.stdout.readline().split()[-1])
            expect(page.locator("#undo")).to_be_visible()
            settle(page)
            page.click("#options summary")
            start(page)
            expect(page.locator("#rivals")).to_contain_text("mcts:sims=7")
        finally:
            host.send_signal(signal.SIGINT)
