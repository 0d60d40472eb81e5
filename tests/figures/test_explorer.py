import shutil
from collections import Counter

import numpy as np
import pytest
from figure_samples import AWKWARD, FIVE_CELLS, awkward_circuit
from handmade import conjunction
from odd_grids import ODD_GRIDS
from positions import scattered

from minesmith.figures.draw import draw
from minesmith.grids.board_file import parse_board
from minesmith.grids.tilings import GRIDS
from minesmith.reductions.reduce import reduce
from minesmith.solver.solve import solve
from minesmith.verifier.layout_check import verify_layout
from minesmith.verifier.signals import encode

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is absent")

# Walks the cursor over a board by keyboard, and returns what the page says of each cell.
READ_CELLS = """([width, height]) => {
  const key = (key) => document.getElementById("board").dispatchEvent(new KeyboardEvent("keydown", { key }));
  const said = [];
  for (let step = 0; step <= height; step++) key("ArrowUp");
  for (let y = 0; y < height; y++, key("ArrowDown")) {
    for (let x = 0; x < width; x++) key("ArrowLeft");
    for (let x = 0; x < width; x++, key("ArrowRight")) said.push(document.getElementById("cell").textContent);
  }
  return said;
}"""


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def explore(browser, tmp_path):
    """Opens a subject's page. It must raise no error and ask for no other file."""
    page = browser.new_page(viewport={"width": 1000, "height": 600}, has_touch=True, offline=True)
    errors, requests = [], []
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.append(request.url))

    def opened(subject, **options):
        draw(subject, tmp_path / "board.html", **options)
        page.goto((tmp_path / "board.html").as_uri() + "#seed=1")
        page.wait_for_selector("body.ready")
        return page

    yield opened
    page.close()
    assert not errors and len(requests) == 1


def click(page, selector):
    page.locator(selector).dispatch_event("click")


def value(page, name):
    return page.get_by_label(f"Value of {name}", exact=True).text_content()


def mines_shown(page, board):
    said = page.evaluate(READ_CELLS, [board.width, board.height])
    return [words.split(": ")[1].split(" ")[0] in ("mine", "flag") for words in said]


@pytest.mark.parametrize("grid", GRIDS)
def test_toggling_inputs_moves_the_mines_and_the_output(explore, grid):
    built = reduce("count", "a & b ^ c", grid=grid)
    page, values = explore(built, values={"a": 1, "b": 0, "c": 0}), {"a": 1, "b": 0, "c": 0}
    assert value(page, "f") == "0"
    for name, output in (("b", "1"), ("c", "0"), ("a", "1")):
        page.get_by_role("switch", name=name).click()
        values[name] ^= 1
        assert value(page, "f") == output
        assert mines_shown(page, built.board) == encode(built, values).ravel().tolist()


@pytest.mark.parametrize("grid", GRIDS)
def test_a_right_bet_on_f_shows_the_inputs_and_wins(explore, grid):
    page = explore(reduce("pp", "a & (b | c)", grid=grid))
    page.click("#play")
    ends = Counter()
    for _ in range(10):
        assert value(page, "a") == "?"
        click(page, '[aria-label="Bet f = 0"]')
        a, b, c, f = map(int, page.locator("output").all_text_contents())
        assert f == a & (b | c) and ("You lost" if f else "You won") in page.inner_text("#status")
        ends[f] += 1
        click(page, "#deal")
    assert ends[0] and ends[1] and page.inner_text("#score") == f"Won {ends[0]} of 10."


def test_a_choice_on_a_pspace_board_shows_the_random_variable(explore):
    page = explore(reduce("pspace", "exists y; random 1/3 x: y ^ x"))
    page.click("#play")
    seen = set()
    for _ in range(16):
        click(page, '[aria-label="Bet y = 1"]')
        if "You lost" not in (status := page.inner_text("#status")):
            seen.add((value(page, "x"), value(page, "c") == "?", "You won" in status))
        click(page, "#deal")
    # The coin is told exactly when f holds.
    assert seen == {("0", False, True), ("1", True, False)}


def test_a_board_assembled_by_hand_can_be_toggled(explore):
    page = explore(conjunction("assembled"), values={"a": 1, "c": 0})
    assert value(page, "f") == "0"
    page.get_by_role("switch", name="c").click()
    assert value(page, "f") == "1"


def test_a_wrong_input_shows_where_an_np_board_clashes(explore):
    page = explore(reduce("np", "(a | b) & (~a | ~b)"))
    page.get_by_role("switch", name="a").click()
    assert "No layout has these inputs" in page.inner_text("#status")
    page.get_by_role("switch", name="b").click()
    assert "No layout" not in page.inner_text("#status")


def test_a_board_with_no_layout_has_no_game(explore):
    page = explore(reduce("np", "(a | b) & (a ^ b) & (a <-> b)"))
    page.click("#play")
    assert "No layout exists" in page.inner_text("#status")


def test_a_game_by_keyboard_alone(explore):
    page = explore(parse_board("4x1x1\nH1H0"))
    page.locator("#play").press("Enter")
    page.locator("#assist").press("Space")
    for key, said in (("ArrowLeft", "0,0: covered"), ("f", "0,0: flagged"), ("Enter", "0,0: flagged")):
        page.locator("#board").press(key)
        assert page.inner_text("#cell") == said
    page.locator("#board").press("Shift+ArrowRight")
    page.locator("#board").press("Enter")
    assert page.inner_text("#cell") == "2,0: open, 0" and "You won" in page.inner_text("#status")


def test_touch_flags_pans_pinches_and_opens(explore):
    page = explore(parse_board("5x1x1\nH1H0H"))
    box = page.locator("#board").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    session = page.context.new_cdp_session(page)

    def gesture(*steps):
        for kind, xs in zip(
            ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"], [*steps, []], strict=True
        ):
            if kind == "touchEnd":
                # After a finger lifts at speed, Chromium may give the next tap no click.
                page.wait_for_timeout(150)
            session.send(
                "Input.dispatchTouchEvent",
                {"type": kind, "touchPoints": [{"x": x + dx, "y": y} for dx in xs]},
            )

    def tapped(dx):
        page.touchscreen.tap(x + dx, y)
        return page.inner_text("#cell")

    page.tap("#play")
    page.tap("#flagging")
    assert tapped(-90) == "0,0: flagged"
    gesture([0], [20], [45])
    assert tapped(0) == "1,0: open, 1"
    gesture([-40, 40], [-60, 60], [-80, 80])
    page.tap("#flagging")
    assert tapped(90) == "2,0: open, 0" and "You won" in page.inner_text("#status")


def test_hovering_names_the_signal_and_the_gadget(explore):
    built = reduce("count", "carry & b", grid="tri")
    x, y = built.manifest.inputs["carry"]
    page = explore(built, window=(x, y, 1, 1))
    page.hover("#board")
    assert page.inner_text("#cell").startswith(f"{x},{y}: safe · signal carry · gadget ")


def test_names_stay_text(explore):
    page = explore(reduce("count", awkward_circuit()), title="</title><i>")
    assert page.locator(".name").all_text_contents() == [*AWKWARD, "out & <more>"]
    assert page.title() == page.inner_text("h1") == "</title><i>"


def test_a_gadgets_output_follows_its_inputs(explore):
    page = explore("hex:and")
    for name in "ab":
        assert page.get_by_role("switch", name="c").inner_text() == "0"
        page.get_by_role("switch", name=name).click()
    assert page.get_by_role("switch", name="c").inner_text() == "1"


@pytest.mark.parametrize(
    "board", [FIVE_CELLS, parse_board("6x2x4\nH1H2HH\nHHHHHH"), parse_board("4x2\nH1HH\nHHHH")]
)
def test_random_layouts_are_equally_likely(explore, board):
    page, deals = explore(board), 250
    said = page.evaluate(
        f"""(size) => Array.from({{ length: {deals} }}, () => {{
          document.getElementById("shuffle").click();
          return ({READ_CELLS})(size);
        }})""",
        [board.width, board.height],
    )
    for (x, y), chance in solve(board).probabilities.items():
        assert abs(sum(f"{x},{y}: mine" in layout for layout in said) / deals - chance) < 0.1
    assert board.mines is None or {sum("mine" in words for words in layout) for layout in said} == {
        board.mines
    }


@pytest.mark.parametrize("grid", ODD_GRIDS.values(), ids=ODD_GRIDS)
def test_any_grid_has_its_layouts_and_its_cells_under_the_pointer(explore, grid):
    board, _ = scattered(grid, 7, 6, seed=3)
    page = explore(board, window=(3, 2, 1, 1))
    page.hover("#board")
    assert page.inner_text("#cell").startswith("3,2:")
    assert verify_layout(board, np.reshape(mines_shown(page, board), (6, 7))).ok
