import gc
import re
import signal
import threading
import time
from contextlib import contextmanager

import pytest
from driving import PHONE, log, photograph
from numpy.testing import assert_equal
from playwright.sync_api import expect
from support import highest, trace

import longline


@contextmanager
def stepping(envs, pause):
    stop, frames, start = threading.Event(), [], time.monotonic()

    def train():
        while not stop.wait(start + pause * (len(frames) + 1) - time.monotonic()):
            frames.append(trace(envs, 1, None)[1])

    (trainer := threading.Thread(target=train)).start()
    try:
        yield frames
    finally:
        stop.set()
        trainer.join()


def test_a_run_on_the_bundled_server_is_watched_undisturbed(page):
    other, envs = longline.make_vec("auction", name="another"), longline.make_vec("fleet", 64, seed=0, name="<b>my run")
    with stepping(envs, 0.02) as frames:
        page.goto(envs.watch())
        expect(page.locator("#sessions [aria-pressed=true]")).to_contain_text("<b>my run")
        assert "token" not in page.evaluate("location.href")
        page.fill("#lens [name=env]", "64")
        expect(page.locator("#range")).to_have_text("Env must be a whole number from 0 to 63.")
        page.fill("#lens [name=env]", "5")
        expect(page.locator("#watch .log")).to_contain_text(re.compile(r"wins \w+ for \$"))
        expect(page.locator("#throughput")).not_to_have_text("0")
        photograph(page, "watch")
        page.set_viewport_size(PHONE)
        page.wait_for_selector("#watch .board section")
        photograph(page, "phone-watch")
    assert_equal(frames, trace(longline.make_vec("fleet", 64, seed=0), len(frames), None)[1:])
    expect(page.locator("nav a >> visible=true")).to_have_text(["Watch"])

    envs.close()
    expect(page.locator("#gone")).to_have_text("The session “<b>my run” has ended. This is the last picture.")
    page.refusals = True
    expect(page.locator("#watch .board")).to_contain_text("Fleet")
    assert log(page, "#watch")
    page.get_by_role("button", name="another").click()
    expect(page.locator("#watch .board")).to_contain_text("Auction")
    other.close()
    del envs, other  # and with them their server
    gc.collect()
    expect(page.locator("#gone")).to_have_text("The session “another” has ended. This is the last picture.")
    page.wait_for_timeout(1200)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_slow_loop_has_a_steady_rate_and_a_hung_server_none(page, serve):
    server, rates, page.refusals = serve(), [], True
    envs = longline.make_vec("fleet", 64, url=server.url, seed=0, autoreset="same_step")
    page.goto(envs.watch())
    with stepping(envs, 1):
        expect(page.locator("#throughput")).to_have_text(re.compile(r"^6\d$"))
        for _ in range(8):
            page.wait_for_timeout(300)
            rates.append(int(page.text_content("#throughput")))
    assert rates == pytest.approx([64] * 8, abs=48), "neither 0 nor double, even if a step comes late"
    server.freeze()
    try:
        expect(page.get_by_role("alert")).to_have_text("The server is not answering.")
        expect(page.locator("#throughput")).to_have_text("unknown")
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#throughput")).to_have_text("0")


def test_a_forfeit_says_who_won(page, serve):
    env = longline.make("fleet", url=serve().url, config={"players": 2}, on_illegal="forfeit", seed=0)
    env.step(env.action_masks().argmin())
    page.goto(env.watch())
    expect(page.locator("#watch .ending")).to_contain_text(
        "Seat 1 (random) wins.Seat 0 resigned or made an illegal move"
    )


def test_a_wrong_or_changed_token_is_asked_for_again(page, serve):
    server, page.refusals = serve("--token=open sesame"), True
    page.goto(f"{server.url}/#watch")
    expect(page.locator("#login h2")).to_have_text("This server needs its token.")
    for _ in range(2):
        page.fill("[name=token]", "open barley")
        page.keyboard.press("Enter")
        expect(page.locator("#login h2")).to_contain_text("did not accept that token")
        photograph(page, "token")
        page.fill("[name=token]", "open sesame")
        page.keyboard.press("Enter")
        expect(page.locator("#watch")).to_be_visible()
        page.evaluate("sessionStorage.setItem('token', 'that of an earlier server')")
        expect(page.locator("#login")).to_be_visible()


def test_a_run_against_a_function_has_its_true_rate(page, serve):
    envs = longline.make_vec("fleet", 64, url=serve().url, opponents=highest, autoreset="same_step")
    page.goto(envs.watch())
    with stepping(envs, 0.5):
        page.wait_for_timeout(2500)
        assert int(page.text_content("#throughput").replace(",", "")) == pytest.approx(128, abs=64)


def test_the_address_names_the_chosen_run_and_no_other_runs_board_stands_for_it(page, serve):
    url, page.refusals = serve().url, True
    runs = [longline.make("auction", url=url, name=f"run {i}") for i in range(12)]
    page.goto(runs[-1].watch())
    expect(page.locator("#sessions [aria-pressed=true]")).to_be_in_viewport()
    page.click("nav [href='#watch']")
    page.wait_for_function("(id) => location.hash.endsWith(id)", arg=runs[-1].session_id)
    page.get_by_role("button", name="run 3 ").click()
    assert page.evaluate("location.hash") == f"#watch/{runs[3].session_id}"
    expect(page.locator("#watch .board")).to_contain_text("Auction")
    runs[5].close()
    page.evaluate("(id) => (location.hash = `#watch/${id}`)", runs[5].session_id)
    expect(page.locator("#gone")).to_have_text("That session has ended.")
    expect(page.locator("#watch .board")).to_be_empty()


def test_an_aborted_request_does_not_end_the_run_and_a_pasted_address_is_a_token(page):
    envs, page.refusals = longline.make_vec("fleet", 4), True
    page.goto(envs.watch().partition("#")[0])
    page.fill("[name=token]", envs.watch())
    page.keyboard.press("Enter")
    expect(page.locator("#watch .board")).to_contain_text("Fleet")
    abort_one = """() => new Promise((done) => {
      const real = fetch;
      let aborted = false;
      window.fetch = (path, ...rest) => {
        if (path !== "v1/envs") return real(path, ...rest);
        if (aborted) done(document.querySelector("#gone").hidden);
        if (aborted) return real(path, ...rest);
        aborted = true;
        return Promise.reject(new DOMException("Fetch is aborted", "AbortError"));
      };
    })"""
    assert page.evaluate(abort_one)
