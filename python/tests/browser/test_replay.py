import gzip
import json
import re

import pytest
from driving import PHONE, log, on_screen, photograph, settle
from playwright.sync_api import expect
from support import ROOT, longline_says

import longline

RELEASED = ROOT / "cmd" / "longline" / "testdata" / "v1"


@pytest.fixture
def full(page, serve):
    """A server that has no room for a session."""
    url = serve("--max-sessions=1").url
    with longline.make("auction", url=url):
        page.goto(f"{url}/#replay")
        yield


def load(page, path):
    page.set_input_files("#filter [name=file]", path)
    expect(page.locator("#count")).to_contain_text(re.compile(rf"the [1-9]\S* games in {path.name}"), timeout=60_000)


def go(page, button):
    page.get_by_role("button", name=button).click()
    settle(page, "#replay")


def choose(page, row):
    if not page.is_visible("#listing"):
        page.click("#shelf summary")
    page.locator("#listing tbody tr").nth(row).click()
    settle(page, "#replay")


@pytest.mark.usefixtures("full")
@pytest.mark.parametrize("name", ["english", "second-price"])
def test_the_log_alone_gives_the_reports_lots(page, name):
    printed = (RELEASED / "printed" / f"report-{name}.txt").read_text()
    rows = re.findall(r"(?m)^(\d+) +\d+ +([a-z-]+) +\d +(?:\d:\w+ +)+(\d) +(\d+) ", printed)
    load(page, RELEASED / f"{name}.jsonl.gz")
    told = []
    for game in range(page.locator("#listing tbody tr").count()):
        choose(page, game)
        go(page, "End")
        sales = re.findall(r"Seat (\d)(?: \(you\))? wins ([a-z-]+) for \$(\d+)", "\n".join(log(page, "#replay")))
        told += [(str(game + 1), license, seat, price) for seat, license, price in sales]
    assert len(rows) > 40
    assert told == rows


@pytest.mark.usefixtures("full")
def test_a_seat_is_not_shown_anothers_sealed_bid(page, tmp_path):
    config = {"players": 2, "auction": "first_price"}
    pages = []
    for bid in 1, 2:  # two games that differ in nothing else
        env = longline.make("fleet", config=config, opponents=None, seed=0, record=1, on_illegal="forfeit")
        bidder = env.observe()[1]["player"]
        env.step(env.action_masks().nonzero()[0][1])
        env.step(env.action_masks().nonzero()[0][bid])
        env.step(env.action_masks().argmin())
        (path := tmp_path / f"{bid}" / "game.jsonl").parent.mkdir()
        path.write_text(json.dumps(env.transcripts()[0]))
        load(page, path)
        expect(page.locator("#position")).to_have_text("After move 0 of 2")
        go(page, "End")
        for seat in bidder, 1 - bidder:
            page.select_option("#tape [name=player]", str(seat))
            settle(page, "#replay")
            pages.append(page.inner_html("#replay"))
        page.click("#shelf summary")
    assert pages[0] != pages[2]
    assert pages[1] == pages[3]
    expect(page.locator("#replay .ending")).to_contain_text(f"Seat {1 - bidder} resigned or made an illegal move")


@pytest.mark.usefixtures("full")
def test_a_loss_is_found_among_20000_games(page, tmp_path):
    path = tmp_path / "games.jsonl.gz"
    longline_says("arena", "auction", "heuristic", "random", "--set=values=100", "--games=20000", "--out", path)
    games = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    leads = [(2 * g["scores"][g["agents"].index("heuristic")] - sum(g["scores"]), i + 1) for i, g in enumerate(games)]
    load(page, path)
    page.select_option("#filter [name=agent]", label="heuristic")
    page.select_option("#filter [name=result]", "lost")
    expect(page.locator("#count")).to_contain_text(f"{sum(lead < 0 for lead, _ in leads):,} of the 20,000 games")
    page.get_by_role("button", name="Lead").click()
    photograph(page, "shelf")
    page.set_viewport_size(PHONE)
    photograph(page, "phone-shelf")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    choose(page, 0)
    expect(page.locator("#result")).to_contain_text(f"Game {min(leads)[1]:,},")


@pytest.mark.usefixtures("full")
def test_a_game_is_stepped_through(page):
    load(page, RELEASED / "kalapaniikki.jsonl.gz")
    choose(page, 0)
    first = page.text_content("#replay .board")
    go(page, "Next")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_contain_text("After move 2 of")
    expect(page.locator("#replay .log .fresh").first).to_contain_text("drafts the")
    assert page.locator("#replay .changed").count() > 0
    page.get_by_role("button", name="Back").dblclick()
    expect(page.locator("#replay .board")).to_have_text(first)
    go(page, "End")
    expect(page.locator("#replay .ending")).to_contain_text(re.compile("first to reach|nobody reached"))
    photograph(page, "replay")
    page.set_viewport_size(PHONE)
    go(page, "Back")
    photograph(page, "phone-replay")
    assert on_screen(page, "#position")


@pytest.mark.usefixtures("full")
def test_files_are_read_as_the_command_reads_them(page, tmp_path):
    lines = gzip.decompress((RELEASED / "english.jsonl.gz").read_bytes()).splitlines(keepends=True)
    (joined := tmp_path / "joined.gz").write_bytes(
        gzip.compress(b"// mine\n" + lines[0]) + gzip.compress(b"".join(lines[1:]))
    )
    load(page, joined)
    expect(page.locator("#listing tbody button")).to_have_text([str(n + 1) for n in range(len(lines))])
    choose(page, 5)
    page.click("#shelf summary")
    (cut := tmp_path / "cut.jsonl").write_text(b"".join(lines[:3]).decode()[:-99], "utf-16")
    load(page, cut)
    expect(page.get_by_role("alert")).to_contain_text("cut.jsonl: line 3, game 3: the file is cut off")
    expect(page.locator("#listing tbody button")).to_have_text(["1", "2"])
    expect(page.locator("#replay .board")).to_be_hidden()
    (wrong := tmp_path / "wrong.jsonl").write_bytes(lines[0] + lines[1].replace(b'"pass"', b'"trade"', 1))
    load(page, wrong)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("wrong.jsonl: line 2, game 2: move .* not legal"))


@pytest.mark.usefixtures("full")
def test_a_bot_in_several_seats_counts_in_all_of_them(page, tmp_path):
    path = tmp_path / "games.jsonl"
    longline_says("arena", "fleet", "random", "heuristic", "--set=players=3", "--games=30", "--out", path)
    games = [json.loads(line) for line in path.read_text().splitlines()]
    assert all([game["agents"][seat] for seat in game["winners"]] == ["heuristic"] for game in games)
    assert any(game["winners"] != [game["agents"].index("heuristic")] for game in games)
    load(page, path)
    page.select_option("#filter [name=agent]", label="heuristic")
    for result, count in ("won", len(games)), ("lost", 0):
        page.select_option("#filter [name=result]", result)
        expect(page.locator("#count")).to_contain_text(re.compile(f"^{count} of the"))


@pytest.mark.usefixtures("full")
def test_a_second_file_replaces_one_that_is_still_being_read(page):
    hold_back = """() => {
      const real = fetch;
      window.fetch = (...args) => {
        window.fetch = real;
        const reply = real(...args).then(async (reply) => new Response(await reply.text()));
        return new Promise((go) => (window.release = () => reply.then(go)));
      };
    }"""
    page.wait_for_selector("#settings label", state="attached")
    page.evaluate(hold_back)
    page.set_input_files("#filter [name=file]", RELEASED / "english.jsonl.gz")
    load(page, RELEASED / "kalapaniikki.jsonl.gz")
    listed = page.text_content("#listing")
    page.evaluate("release().then(() => new Promise((go) => setTimeout(go, 200)))")
    assert page.text_content("#listing") == listed


@pytest.mark.usefixtures("full")
def test_the_log_keeps_the_keyboards_focus(page):
    load(page, RELEASED / "english.jsonl.gz")
    choose(page, 0)
    page.focus("#replay .log ol")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#position")).to_contain_text("After move 1 of")
    expect(page.locator("#replay .log ol")).to_be_focused()
