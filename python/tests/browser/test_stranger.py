"""What a person needs who knows neither the games nor the page."""

import json

import pytest
from driving import PHONE, described, fill, follow_hints, log, on_screen, photograph, press, settle, start
from playwright.sync_api import expect
from support import longline_says

import longline

pytestmark = pytest.mark.usefixtures("server")


def words(text):
    return [word for word in text.split() if word != "-"]


def test_how_to_play_is_the_games_own_rules_before_and_during_a_game(page):
    page.set_viewport_size(PHONE)
    expect(page.locator("#intro")).to_contain_text("The most VP wins.")
    photograph(page, "phone-start")
    fill(page, "kalapaniikki", players=2, target_vp=5)
    rules = longline_says("games", "kalapaniikki", "--rules", "--set=players=2", "--set=target_vp=5")
    for button in "#explain", "#how":
        page.click(button)
        expect(page.locator("#rules")).to_contain_text("reach 5 victory points")
        assert words(page.inner_text("#rules div"))[: len(words(rules))] == words(rules)
        assert on_screen(page, "#rules")
        photograph(page, "phone-rules")
        page.get_by_role("button", name="Close").click()
        if button == "#explain":
            start(page)


def test_buttons_and_the_log_speak_plainly(page):
    start(page, "fleet", players=2, seed=1)
    expect(page.locator("#moves button").first).to_have_text("Drop out")
    expect(page.locator("#moves button").last).to_have_text("Bid $11")
    follow_hints(page, 40)
    forced = [line for line in log(page) if line.endswith("That was the only legal move.")]
    assert forced
    assert all(line.startswith("Seat 0 (you)") for line in forced)


def test_equal_bids_are_explained(page):
    fill(page, "auction", values=2, reserve=0, seed=1)
    page.select_option("#opponents select", "truthful")
    start(page)
    rival = longline.make("auction", config={"values": 2}, opponents=None, seed=1)
    page.get_by_role("button", name=f"Bid {rival.observe(player=1)[0][0]}").click()
    expect(page.locator("#play .ending")).to_contain_text(
        "The highest bids for lot 1 were equal, and chance gave it to"
    )


@pytest.mark.parametrize("started", [False, True])
def test_a_chosen_file_outlasts_a_reload(page, server, tmp_path, started):
    (path := tmp_path / "mine.json").write_text(
        json.dumps({"board": ["###"], "pieces": [{"shape": ["#"], "value": 77}]})
    )
    fill(page, "backpack")
    page.set_input_files("#setup [name=file]", path)
    page.wait_for_selector("#chosen")
    if started:
        start(page)
    page.reload()
    if started:
        page.wait_for_selector("#turn")
        settle(page)
        page.click("#options summary")
    expect(page.locator("#chosen")).to_contain_text("Using mine.json.")
    start(page)
    assert described(page, server)["spec"]["config"]["instances"][0]["pieces"][0]["value"] == 77


def test_networks_are_told_apart_refused_in_plain_words_and_removed(page, tmp_path):
    page.refusals = True
    for players in 2, 3:
        (path := tmp_path / str(players) / "network.safetensors").parent.mkdir()
        longline.Network.expert("fleet", {"players": players}).save(path)
        page.set_input_files("#setup [name=network]", path)
        expect(page.locator("#networks p")).to_have_count(players - 1)
    fill(page, "fleet", players=2)
    page.select_option("#opponents select", label="network.safetensors (2)")
    page.click("#setup > .primary")
    expect(page.get_by_role("alert")).to_contain_text("network.safetensors (2) cannot play this game, since it ")
    assert not [word for word in ("net-", "--", "refused") if word in page.text_content("#error")]
    photograph(page, "networks")
    page.get_by_role("button", name="Remove network.safetensors (2)").click()
    expect(page.locator("#opponents option", has_text="safetensors")).to_have_text(["network.safetensors"])
    start(page)


def test_a_held_key_is_one_move_and_two_quick_undos_are_two(page, server):
    start(page, "backpack", source="random", seed=1)
    for _ in range(4):
        page.keyboard.down("Enter")  # which repeats from the second time on
        settle(page)
    page.keyboard.up("Enter")
    assert described(page, server)["seq"] == 1
    after_one = log(page)
    follow_hints(page, 2)
    page.evaluate("() => [1, 2].forEach(() => document.querySelector('#undo').click())")
    settle(page)
    assert log(page) == after_one
    page.focus("#play .log ol")
    press(page, "u")
    assert log(page) == []
    expect(page.locator("#play .log ol")).to_be_focused()


@pytest.mark.parametrize(
    ("game", "settings"), [("backpack", {"source": "random", "width": 9, "height": 9}), ("boxes", {})]
)
def test_a_hinted_placement_stays_under_the_pointer(page, game, settings):
    start(page, game, seed=2, **settings)
    follow_hints(page, 1)
    press(page, "h")
    pieces = page.locator(".preview")
    hinted = pieces.evaluate_all("all => all.map((one) => one.outerHTML)")
    for box in [one.bounding_box() for one in pieces.all()]:
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        assert pieces.evaluate_all("all => all.map((one) => one.outerHTML)") == hinted
