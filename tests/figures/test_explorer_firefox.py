"""One walk through the pages in Firefox. Playwright cannot drive a stock build, so Marionette does."""

import gc
import shutil
import socket

import pytest

from minesmith.figures.draw import draw
from minesmith.reductions.reduce import reduce
from minesmith.solver.games.generate import generate

driver = pytest.importorskip("marionette_driver")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is absent")
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
}
IS_DRAWN = """const canvas = document.querySelector("body.ready #board");
if (!canvas || !location.pathname.endsWith(arguments[0])) return false;
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return new Set(data.slice(data.length / 2, data.length / 2 + 200000)).size > 5;"""


@pytest.fixture
def firefox(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    browser = driver.marionette.Marionette(
        bin=FIREFOX,
        port=port,
        headless=True,
        prefs=OFFLINE,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "log"),
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()
        # The profile tidies up in its destructor, which fails if it is left until Python exits.
        browser.instance = None
        gc.collect()


def test_the_pages_work_in_firefox(firefox, tmp_path):
    def show(subject):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        draw(subject, path)
        firefox.navigate(f"{path.as_uri()}#seed=1")
        # `navigate` may return before the new document has replaced the old one.
        loading = driver.Wait(firefox, timeout=120, ignored_exceptions=driver.errors.JavascriptException)
        loading.until(lambda _: firefox.execute_script(IS_DRAWN, [path.name]))

    def find(selector):
        return firefox.find_element("css selector", selector)

    firefox.set_window_rect(width=500, height=900)
    show(generate("expert", seed=1))
    said = []
    for _ in range(2):
        finger = firefox.actions.sequence("pointer", "finger", {"pointerType": "touch"})
        finger.pointer_move(-180, -80, origin=find("#board")).pointer_down().pointer_up().perform()
        said.append(find("#cell").text.split(": "))
    assert said[0][0] == said[1][0] and said[0][1] == "covered" != said[1][1]

    firefox.set_window_rect(width=1000, height=700)
    show(reduce("pspace", "forall x; exists y: x ^ y"))
    before = find("[aria-label='Value of f']").text
    find("[role=switch][aria-label=x]").click()
    assert {before, find("[aria-label='Value of f']").text} == {"0", "1"}
    find("#play").click()
    assert "Your turn: choose y" in find("#status").text
    find("[aria-label='Bet y = 1']").send_keys(driver.keys.Keys.RETURN)
    assert "Your bet y = 1" in find("#status").text
    assert firefox.execute_script("return document.activeElement.matches('.bet, #deal')")

    show(reduce("count", "a", one_click=True))
    find("#all-steps").click()
    assert "gave this position" in find("#status").text
