import base64
import io
import shutil
from collections import Counter

import numpy as np
import pytest
from figure_samples import AWKWARD, FIVE_CELLS, awkward_circuit
from handmade import conjunction
from odd_grids import ODD_GRIDS
from PIL import Image
from positions import scattered

from minesmith.circuits.signals import circuit, inputs
from minesmith.figures.draw import draw
from minesmith.grids.board import COVERED, cells_of
from minesmith.grids.board_file import parse_board, read_board
from minesmith.grids.layout_file import read_layout
from minesmith.grids.tilings import GRIDS
from minesmith.reductions.reduce import reduce
from minesmith.solver.games.generate import generate
from minesmith.solver.solve import solve
from minesmith.solver.unfold.unfold import unfold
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
PRESS = """([last, places]) => {
  const key = (key) => document.getElementById("board").dispatchEvent(new KeyboardEvent("keydown", { key }));
  for (const place of places) {
    key("ArrowUp");
    const at = document.getElementById("cell").textContent.split(":")[0].split(",");
    [["ArrowLeft", "ArrowRight"], ["ArrowUp", "ArrowDown"]].forEach((arrows, axis) => {
      const way = place[axis] - at[axis];
      for (let step = 0; step < Math.abs(way); step++) key(arrows[Number(way > 0)]);
    });
    key(last);
  }
}"""
DESKTOP, PHONE = {"width": 1000, "height": 600}, {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def tab():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser.new_page(has_touch=True, offline=True)


@pytest.fixture
def explore(tab, tmp_path):
    """Opens a subject's page. It must raise no error and ask for no other file."""
    errors, requests = [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "request": lambda one: requests.append(one.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def opened(subject, screen=DESKTOP, **options):
        draw(subject, tmp_path / "board.html", **options)
        tab.set_viewport_size(screen)
        tab.goto((tmp_path / "board.html").as_uri() + "#seed=1")
        tab.wait_for_selector("body.ready")
        return tab

    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors and len(requests) == 1


def click(page, selector):
    page.evaluate("(selector) => document.querySelector(selector).click()", selector)


def toggle(page, name):
    click(page, f'[role=switch][aria-label="{name}"]')


def bet(page, name, bit):
    click(page, f'[aria-label="Bet {name} = {bit}"]:not([hidden])')


def status(page):
    return page.evaluate("document.getElementById('status').textContent")


def offered(page):
    """The signals that can be bet on."""
    return page.evaluate(
        "[...document.querySelectorAll('.bet:not([hidden])')].map((one) => one.ariaLabel.split(' ')[1])"
    )[::2]


def cells(page, board):
    """What the page says that each cell shows."""
    said = page.evaluate(READ_CELLS, [board.width, board.height])
    return np.reshape([words.split(": ")[1].split(" · ")[0] for words in said], board.cells.shape)


def press(page, key, *places):
    """Moves the cursor to each cell by keyboard, and presses a key there."""
    page.evaluate(PRESS, [key, places])


def painted(page):
    """The board's picture as it now stands, as rows of (red, green, blue)."""
    address = page.evaluate(
        """async () => {
          // A resize is seen at the end of the first frame, and drawn at the end of the second.
          for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
          return document.getElementById("board").toDataURL();
        }"""
    )
    picture = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    return np.array(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture))[..., :3].astype(
        int
    )


def share_of(picture, colour):
    return (abs(picture - list(bytes.fromhex(colour))).sum(axis=2) < 60).mean()


def value(page, name):
    return page.evaluate(
        "(name) => document.querySelector(`[aria-label='Value of ${name}']`).textContent", name
    )


def mines_shown(page, board):
    return np.isin(cells(page, board), ("mine", "flag")).ravel().tolist()


@pytest.mark.parametrize("grid", GRIDS)
def test_toggling_inputs_moves_the_mines_and_the_output(explore, grid):
    built = reduce("count", "a & b ^ c", grid=grid)
    page, values = explore(built, values={"a": 1, "b": 0, "c": 0}), {"a": 1, "b": 0, "c": 0}
    assert value(page, "f") == "0"
    for name, output in (("b", "1"), ("c", "0"), ("a", "1")):
        toggle(page, name)
        values[name] ^= 1
        assert value(page, "f") == output
        assert mines_shown(page, built.board) == encode(built, values).ravel().tolist()


@pytest.mark.parametrize("grid", GRIDS)
def test_a_right_bet_on_f_shows_the_inputs_and_wins(explore, grid):
    page = explore(reduce("pp", "a & (b | c)", grid=grid))
    click(page, "#play")
    ends = Counter()
    for _ in range(10):
        assert value(page, "a") == "?"
        assert offered(page) == ["f"]
        bet(page, "f", 0)
        a, b, c, f = (int(value(page, name)) for name in "abcf")
        assert f == a & (b | c) and ("You lost" if f else "You won") in status(page)
        ends[f] += 1
        click(page, "#deal")
    assert ends[0] and ends[1] and page.inner_text("#score") == f"Won {ends[0]} of 10."


def test_a_choice_on_a_pspace_board_shows_the_random_variable(explore):
    page = explore(reduce("pspace", "exists y; random 1/3 x: y ^ x"))
    click(page, "#play")
    seen = set()
    for _ in range(16):
        bet(page, "y", 1)
        if "You lost" not in (said := status(page)):
            seen.add((value(page, "x"), value(page, "c") == "?", "You won" in said))
        click(page, "#deal")
    # The coin is told exactly when f holds.
    assert seen == {("0", False, True), ("1", True, False)}


def test_a_board_assembled_by_hand_can_be_toggled(explore):
    page = explore(conjunction("assembled"), values={"a": 1, "c": 0})
    assert value(page, "f") == "0"
    page.get_by_role("switch", name="c").click()
    assert value(page, "f") == "1"


def test_an_np_page_leaves_the_answer_to_the_reader(explore):
    page = explore(reduce("np", "(~a | b) & (~b | c) & (~a | ~c)"))
    assert status(page).startswith("Not satisfied. The clause (¬a ∨ ¬c) fails."), "all zeros is an answer"
    assert share_of(painted(page), "e01800") > 0 and value(page, "f") == "0"
    toggle(page, "c")
    assert "The clause (¬b ∨ c) fails." in status(page)
    assert page.locator("#formula .bad").all_text_contents() == ["(¬b ∨ c)"]
    toggle(page, "a")
    toggle(page, "b")
    assert status(page).startswith("Satisfied.") and value(page, "f") == "1"
    toggle(page, "a")
    click(page, "#shuffle")
    assert status(page).startswith("Satisfied.")


def test_an_output_that_misses_its_tie_is_named(explore):
    page = explore(reduce("np", "a & b", fix={"f": 0}), values={"a": 1, "b": 1})
    assert "The output f must be 0, but is 1." in status(page)


def test_a_page_explains_itself_and_its_circuit_follows_the_toggles(explore):
    a, carry = inputs("a", "carry")
    page = explore(reduce("count", circuit(yes=a & ~carry)), circuit=True)
    said = page.inner_text("aside")
    for words in (
        "computes the formula below",
        "yes = a ∧ ¬carry",
        "written c in the cells",
        "a′ is a mine just",
    ):
        assert words in said
    assert (
        all(word in page.inner_text("#key") for word in ("flag", "grey", "frame")) and "written y" not in said
    )
    widths = "[6, 2].map((one) => Number(document.querySelector(`.literal-${one}`).style.strokeWidth))"
    before = page.evaluate(widths)
    toggle(page, "a")
    assert all(now > 2 * then for now, then in zip(page.evaluate(widths), before, strict=True))
    assert "yes = 1" in status(page)


def test_a_pspace_game_takes_turns_and_offers_no_needless_bet(explore):
    page = explore(reduce("pspace", "forall x; exists y: x ^ y"))
    assert "∀\u202fx. ∃\u202fy." in page.inner_text("#formula") and "wins 1/2" in page.inner_text("#best")
    rows = {
        role: page.locator(f"#{role}s .name").all_text_contents()
        for role in ("choice", "random", "coin", "share")
    }
    assert rows == {"choice": ["y"], "random": ["x"], "coin": ["c"], "share": ["u"]}
    click(page, "#play")
    seen = set()
    for game in range(16):
        x, sensible = int(value(page, "x")), game % 2
        assert f"x = {x}. Your turn: choose y" in status(page) and offered(page) == ["y"]
        bet(page, "y", x ^ sensible)
        if "You lost" not in (said := status(page)):
            assert (
                f"Your bet y = {x ^ sensible} was right, and revealed" in said and f"f = {sensible}" in said
            )
            seen.add((sensible, "You won" in said, tuple(offered(page))))
        click(page, "#deal")
    assert seen == {(1, True, ()), (0, False, ("c",))}
    click(page, "#assist")
    click(page, "#deal")
    assert "provably safe" in status(page) and not offered(page)
    click(page, "#assist")
    assert offered(page) == ["y"], "ticking the box acts at once"


@pytest.mark.parametrize(("odds", "x"), [("", 1), ("2/5", 0)])
def test_a_random_variable_can_be_set_and_toggled(explore, odds, x):
    built = reduce("pspace", f"exists a; exists b; random {odds} x: b ^ x", effort=0)
    page = explore(built, values={"a": 1, "b": 0, "x": x})
    for now in (x, 1 - x, x):
        assert [value(page, name) for name in "abxf"] == ["1", "0", str(now), str(now)]
        assert "No layout" not in status(page)
        toggle(page, "x")


def test_the_switch_is_chosen_first(explore):
    page = explore(reduce("pspace", "exists y: y", switch=True, effort=0))
    click(page, "#play")
    assert "choose s" in status(page) and offered(page) == ["s", "y"]


def test_a_solvable_board_is_played_against_its_hidden_layout(explore, cli):
    cli("reduce", "solvable", "a", "-o", "game.mine")
    page = explore("game.mine")
    for _ in range(4):
        bet(page, "f ∧ s", 0)
        assert status(page).startswith("You won. Your bet f ∧ s = 0 was right, and revealed a = 0")
        click(page, "#restart")


def test_the_target_of_an_inference_board_follows_the_formula(explore):
    page = explore(reduce("inference", "a | b", effort=0))
    assert "f = a ∨ b" in page.inner_text("#formula") and value(page, "o") == "0"
    toggle(page, "b")
    assert value(page, "o") == "1"
    toggle(page, "e1")
    assert value(page, "o") == "0"


def test_a_one_click_board_starts_covered_and_unfolds(explore):
    built = reduce("count", "a & b", one_click=True)
    board, start = built.board, built.manifest.start
    page, order = explore(built), unfold(board, start).order
    assert share_of(painted(page), "008a3c") > 0 and (cells(page, board) == "covered").all()
    press(page, "Enter", (board.width - 1, board.height - 1))
    assert "Click the start" in status(page)
    click(page, "#stepwise")
    press(page, "Enter", start)
    click(page, "#next-step")
    assert np.array_equal(cells(page, board) != "covered", np.isin(order, (0, 1)))
    for control in ("#cover", "#stepwise"):
        click(page, control)
    press(page, "Enter", start)
    assert np.array_equal(cells(page, board) == "covered", board.cells == COVERED)


def test_a_generated_game_is_played_as_it_was_dealt(explore, cli):
    cli("generate", "beginner", "--no-guess", "--seed", 2, "-o", "game.mine")
    page, board, mines = explore("game.mine"), read_board("game.mine"), read_layout("game.layout")
    assert "Mines left: 10." in status(page) and not page.is_checked("#assist")
    assert np.array_equal(cells(page, board) == "covered", board.cells == COVERED)
    safe = cells_of(~mines & (board.cells == COVERED))
    press(page, "Enter", *safe)
    assert "You won" in status(page)
    click(page, "#restart")
    assert f"Open {len(safe)} more" in status(page)


def test_chording_and_wrong_flags(explore):
    board = parse_board("3x2x1\nH1H\nHHH")
    page = explore(board, layouts=[[(0, 0)]])
    press(page, "Enter", (1, 0))
    press(page, "f", (0, 0))
    assert status(page) == "Mines left: 0. Open 4 more safe cells."
    press(page, "Enter", (1, 0))
    assert "You won" in status(page)
    click(page, "#restart")
    press(page, "f", (2, 1))
    press(page, "Enter", (1, 0))
    assert "You lost" in status(page) and cells(page, board)[[0, 1], [0, 2]].tolist() == [
        "mine",
        "wrongly flagged",
    ]


def test_a_game_survives_explore_and_a_flag_and_keeps_the_focus(explore):
    built = reduce("pp", "a & b")
    page = explore(built)
    click(page, "#play")
    press(page, "f", *built.manifest.bets)
    for mode in ("#explore", "#play"):
        click(page, mode)
    assert [cells(page, built.board)[y, x] for x, y in built.manifest.bets] == ["flagged", "flagged"]
    page.get_by_label("Bet f = 0").press("Enter")
    assert "Your bet f = 0" in status(page) and page.evaluate("document.activeElement.id") == "deal"


def test_a_bets_result_is_on_a_phones_screen(explore):
    page = explore(reduce("pp", "a & b"), PHONE)
    page.tap("#play")
    page.get_by_label("Bet f = 0").tap()
    assert "Your bet" in status(page) and page.evaluate(
        """() => {
          const status = document.getElementById("status"), { top, bottom } = status.getBoundingClientRect();
          return top >= 0 && bottom <= innerHeight && status.scrollHeight <= status.clientHeight;
        }"""
    )


def test_an_expert_game_on_a_phone(explore):
    page = explore(generate("expert", seed=1), PHONE)
    upright = painted(page)
    assert share_of(upright, "1f3fe0") > 0, "the numbers are drawn"
    board, zoom = (page.locator(name).bounding_box() for name in ("#board", "#zoom-in"))
    assert zoom["y"] >= board["y"] + board["height"]
    said = []
    for _ in range(2):
        page.touchscreen.tap(60, board["y"] + board["height"] / 2 - 60)
        said.append(page.inner_text("#cell").split(": "))
    assert said[0][0] == said[1][0] and said[0][1] == "covered" != said[1][1]
    page.set_viewport_size({"width": 700, "height": 360})
    page.wait_for_function("innerWidth == 700 && innerHeight == 360")
    turned = painted(page)
    click(page, "#fit")
    assert np.array_equal(turned, painted(page))


def test_a_board_with_no_layout_has_no_game(explore):
    page = explore(reduce("np", "(a | b) & (a ^ b) & (a <-> b)"))
    click(page, "#play")
    assert "No layout exists" in status(page)


def test_a_game_by_keyboard_alone(explore):
    page = explore(parse_board("4x1x1\nH1H0"))
    for key, said in (("ArrowLeft", "0,0: covered"), ("f", "0,0: flagged"), ("Enter", "0,0: flagged")):
        page.locator("#board").press(key)
        assert page.inner_text("#cell") == said
    page.locator("#board").press("Shift+ArrowRight")
    page.locator("#board").press("Enter")
    assert page.inner_text("#cell") == "2,0: open, 0" and "You won" in status(page)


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

    page.tap("#flagging")
    assert tapped(-90) == "0,0: flagged"
    gesture([0], [20], [45])
    assert tapped(0) == "1,0: open, 1"
    gesture([-40, 40], [-60, 60], [-80, 80])
    page.tap("#flagging")
    assert tapped(90) == "2,0: open, 0"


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
    click(page, "#explore")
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
    click(page, "#explore")
    page.hover("#board")
    assert page.inner_text("#cell").startswith("3,2:")
    assert verify_layout(board, np.reshape(mines_shown(page, board), (6, 7))).ok
