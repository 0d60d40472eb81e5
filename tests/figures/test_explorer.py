import random
import re
import shutil
from collections import Counter
from functools import partial
from itertools import takewhile

import numpy as np
import pytest
from figure_samples import AWKWARD, FIVE_CELLS, awkward_circuit
from handmade import conjunction
from odd_grids import ODD_GRIDS
from page_reader import (
    HOLD_FRAMES,
    READ_CELLS,
    bet,
    cells,
    click,
    middle,
    mines_shown,
    offered,
    painted,
    position,
    position_of,
    press,
    reload,
    share_of,
    status,
    toggle,
    value,
)
from positions import scattered

from minesmith.circuits.signals import circuit, inputs
from minesmith.figures.draw import draw
from minesmith.figures.explorer import game_data
from minesmith.grids.board import Board, cells_of, layout_fault
from minesmith.grids.board_file import parse_board, read_board
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.layout_file import read_layout
from minesmith.grids.rule import BLANK, COVERED
from minesmith.grids.rules.named import rule_named
from minesmith.reductions import reduce as reductions
from minesmith.solver.games.generate import generate
from minesmith.solver.layouts import layouts
from minesmith.solver.play.best import play
from minesmith.solver.provable import provable
from minesmith.solver.solve import solve
from minesmith.solver.unfold.unfold import unfold
from minesmith.verifier.signals import encode, verify_layout

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is absent")

# A page does not depend on its board's area.
reduce = partial(reductions.reduce, effort=0)
DESKTOP, PHONE = {"width": 1000, "height": 600}, {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def tab():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = browser.new_page(has_touch=True, offline=True)
        page.add_init_script(HOLD_FRAMES)
        yield page
        browser.close()


@pytest.fixture
def explore(tab, tmp_path):
    """Opens a subject's page. It must raise no error, draw its last state, and ask for no other file."""
    errors, requests = [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "request": lambda one: requests.append(one.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def opened(subject, screen=DESKTOP, **options):
        path = tmp_path / f"{len(requests)}.html"
        draw(subject, path, **options)
        if tab.viewport_size != screen:
            tab.set_viewport_size(screen)
        tab.goto(path.as_uri() + "#seed=1")
        tab.wait_for_selector("body.ready")
        return tab

    yield opened
    tab.evaluate("drawHeldFrames()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors and all(url.startswith(tmp_path.as_uri()) and ".html" in url for url in requests)


def deals_until(is_enough):
    """The numbers of at least four games, and of as many more as it takes to see each outcome."""
    return takewhile(lambda game: game < 4 or not is_enough(), range(80))


def named_cell(said, claim):
    """The cell of which a sentence makes a claim."""
    return tuple(map(int, re.search(rf"(\d+),(\d+), {claim}", said).groups()))


@pytest.mark.parametrize("grid", GRIDS)
def test_toggling_inputs_moves_the_mines_and_the_output(explore, grid):
    built, values = reduce("count", "a & b ^ c", grid=grid), {"a": 1, "b": 0, "c": 0}
    page = explore(built, values=values)
    assert value(page, "f") == "0"
    for name, output in (("b", "1"), ("c", "0"), ("a", "1")):
        toggle(page, name)
        values[name] ^= 1
        assert value(page, "f") == output
    assert mines_shown(page, built.board) == encode(built, values).ravel().tolist()


def test_a_right_bet_on_f_wins_and_a_wrong_one_is_still_called_best(explore):
    page = explore(reduce("pp", "a & (b | c)"))
    click(page, "#play")
    ends = Counter()
    for _ in deals_until(lambda: len(ends) == 2):
        assert value(page, "a") == "?"
        assert offered(page) == ["f"]
        bet(page, "f", 0)
        a, b, c, f = (int(value(page, name)) for name in "abcf")
        assert f == a & (b | c) and ("You lost" if f else "You won") in status(page)
        assert "safe with chance 5/8. It was a best move: it wins with chance 5/8." in status(page)
        ends[f] += 1
        click(page, "#deal")
    assert ends[0] and ends[1] and page.inner_text("#score") == f"Won {ends[0]} of {ends.total()}."
    bet(page, "f", 1)
    assert "not a best move: it wins with chance 3/8, and the best with 5/8." in status(page)
    page.get_by_role("button", name="f = 1", exact=True).click()
    assert page.inner_text("#answer").startswith("Not so. Best play wins 5/8 of games")


def test_a_choice_on_a_pspace_board_shows_the_random_variable(explore):
    page = explore(reduce("pspace", "exists y; random 1/3 x: y ^ x"))
    click(page, "#play")
    seen = set()
    for _ in deals_until(lambda: len(seen) == 2):
        bet(page, "y", 1)
        if "You lost" not in (said := status(page)):
            seen.add((value(page, "x"), value(page, "c") == "?", "You won" in said))
        click(page, "#deal")
    # The coin is told exactly when f holds.
    assert seen == {("0", False, True), ("1", True, False)}


def test_a_board_assembled_by_hand_can_be_toggled(explore):
    page = explore(conjunction("assembled"), values={"a": 1, "c": 0})
    assert value(page, "f") == "0"
    toggle(page, "c")
    assert value(page, "f") == "1"


def test_an_np_page_leaves_the_answer_to_the_reader(explore):
    page = explore(reduce("np", "(~a | b) & (~b | c) & (~a | ~c)"))
    assert status(page).startswith("Not satisfied. The clause (¬a ∨ ¬c) fails."), "all zeros is an answer"
    assert share_of(painted(page), "e01800") > 0 and value(page, "f") == "0"
    assert page.get_by_label("Find f").is_disabled(), "no wire carries it"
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
    assert "∀\u202fx. ∃\u202fy." in page.inner_text("#formula") and "wins 1/2" in page.text_content("#reason")
    rows = {
        role: page.locator(f"#{role}s .name").all_text_contents()
        for role in ("choice", "random", "coin", "share")
    }
    assert rows == {"choice": ["y"], "random": ["x"], "coin": ["c"], "share": ["u"]}
    click(page, "#play")
    seen = set()
    for game in deals_until(lambda: len(seen) == 2):
        x, sensible = int(value(page, "x")), game % 2
        assert f"x = {x}. Your turn: choose y" in status(page) and offered(page) == ["y"]
        bet(page, "y", x ^ sensible)
        if "You lost" not in (said := status(page)):
            assert f"Your bet y = {x ^ sensible} was a lucky guess" in said and f"f = {sensible}" in said
        assert ("It was a best move" in said) == sensible
        if "You lost" not in said:
            seen.add((sensible, "You won" in said, tuple(offered(page))))
        click(page, "#deal")
    assert seen == {(1, True, ()), (0, False, ("c",))}
    click(page, "#assist")
    click(page, "#deal")
    assert not offered(page)
    press(page, "Enter", named_cell(status(page), "in the green ring, is provably safe"))
    assert "That move was provably safe" in status(page)
    click(page, "#deal")
    click(page, "#assist")
    assert offered(page) == ["y"], "ticking the box acts at once"


@pytest.mark.parametrize(("odds", "x"), [("", 1), ("2/5", 0)])
def test_a_random_variable_can_be_set_and_toggled(explore, odds, x):
    built = reduce("pspace", f"exists a; exists b; random {odds} x: b ^ x")
    page = explore(built, values={"a": 1, "b": 0, "x": x})
    for now in (x, 1 - x, x):
        assert [value(page, name) for name in "abxf"] == ["1", "0", str(now), str(now)]
        assert "No layout" not in status(page)
        toggle(page, "x")


def test_the_switch_is_chosen_first(explore):
    page = explore(reduce("pspace", "exists y: y", switch=True))
    click(page, "#play")
    assert "choose s" in status(page) and offered(page) == ["s", "y"]


@pytest.mark.parametrize("kind", ["inference", "solvable"])
@pytest.mark.parametrize("source", ["a | b", "(a ^ b) & (a <-> b)"])
def test_a_question_is_left_to_the_reader_and_then_answered(explore, kind, source):
    built = reduce(kind, source)
    page, is_provable = explore(built), source != "a | b"
    assert page.is_hidden("#answer") and page.locator("#circuit [class$=-gate]").count()
    click(page, "#play")
    assert position(page, built.board) == built.board and offered(page) == ["o"]
    bet(page, "o", 0)
    assert ("was provably safe" in status(page)) == is_provable
    assert ("You won by logic alone" in status(page)) == (is_provable and kind == "solvable")
    click(page, "#explore")
    assert value(page, "o") == "0"
    if kind == "solvable":
        assert mines_shown(page, built.board) != built.hidden_layout.ravel().tolist()
    page.get_by_role("button", name="Yes").click()
    assert page.inner_text("#answer").startswith("Right. Yes:" if is_provable else "Not so. No:")
    assert page.is_hidden("#witness") == is_provable
    if not is_provable:
        click(page, "#witness")
        assert value(page, "o") == "1" and "1" in (value(page, "a"), value(page, "b"))


def test_the_target_of_an_inference_board_follows_the_formula(explore):
    page = explore(reduce("inference", "a ^ b"))
    assert "f = a ⊕ b" in page.inner_text("#formula") and value(page, "o") == "0"
    for name, target in (("b", "1"), ("a", "0"), ("b", "1"), ("e1", "0")):
        toggle(page, name)
        assert value(page, "o") == target


def test_a_tied_output_points_at_its_own_wire(explore):
    built = reduce("np", "a | b", textbook=True)
    page = explore(built)
    page.get_by_label("Find f").click()
    assert ": safe · signal " in page.inner_text("#cell") and value(page, "f") == "0"
    toggle(page, "a")
    assert ": mine · signal " in page.inner_text("#cell") and value(page, "f") == "1"


def test_a_one_click_board_starts_covered_and_unfolds(explore):
    built = reduce("count", "a & b", one_click=True)
    board, start = built.board, built.manifest.start
    page, order = explore(built), unfold(board, start).order
    assert share_of(painted(page), "008a3c") > 0 and (cells(page, board) == "covered").all()
    press(page, "Enter", (board.width - 1, board.height - 1))
    assert "Click the start" in status(page)
    click(page, "#stepwise")
    page.focus("#play")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    click(page, "#next-step")
    assert share_of(painted(page), "ffe14d") > 0
    for _ in range(4):
        click(page, "#zoom-out")
    assert 0 < share_of(painted(page), "ffe14d") < 0.01, "from afar, too, the step's cells are yellow"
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
    seen = {board}
    for _ in range(3):
        click(page, "#deal")
        seen.add(fresh := position(page, board))
        assert "Mines left: 10." in status(page) and provable(fresh) and (fresh.cells == 0).any()
    assert len(seen) == 4, "each new game has a board of its own"
    press(page, "h", (0, 0))
    page.keyboard.press("Enter")
    before = status(page), position(page, board)
    reload(page)
    assert (status(page), position(page, board)) == before != (before[0], fresh)
    click(page, "#explore")
    assert "mine" not in cells(page, board), "Explore gives nothing away unasked"
    click(page, "#play")
    click(page, "#original")
    assert position(page, board) == board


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


def test_only_the_left_button_alone_opens_a_covered_cell(explore):
    board = parse_board("3x1x1\nH1H")
    page = explore(board, layouts=[[(0, 0)]])
    x, y = middle(page)

    def after(cell, *buttons, key=None):
        page.mouse.move(x + 45 * (cell - 1), y)
        if key:
            page.keyboard.down(key)
        for act in (page.mouse.down, page.mouse.up):
            for button in buttons:
                act(button=button)
        if key:
            page.keyboard.up(key)
        return cells(page, board)[0, ::2].tolist()

    for buttons in (["middle"], ["left", "right"], ["left", "middle"]):
        assert after(0, *buttons) == ["covered", "covered"]
    assert after(0, "right", "left") == ["flagged", "covered"]
    assert after(0, "right") == ["covered", "covered"]
    for buttons in (["middle"], ["left", "right"], ["right", "left"], ["left"]):
        assert after(0, "left", key="Control") == ["flagged", "covered"]
        assert after(1, *buttons) == ["flagged", "open, 0"], "a chord"
        click(page, "#restart")


def test_a_game_survives_explore_and_a_reload_and_keeps_the_focus(explore):
    built = reduce("pp", "a & b")
    page = explore(built)
    click(page, "#play")
    press(page, "f", *built.manifest.bets)
    click(page, "#explore")
    toggle(page, "b")
    reload(page)
    assert value(page, "b") == "1"
    click(page, "#play")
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
    board, zoom = (page.locator(name).bounding_box() for name in ("#board", "#fit"))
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
    assert page.inner_text("#cell").startswith("2,0: open, 0") and "You won" in status(page)


def test_touch_flags_pans_pinches_and_opens(explore):
    page = explore(parse_board("5x1x1\nH1H0H"))
    x, y = middle(page)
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
        return page.inner_text("#cell").split(" · ")[0]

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
    assert page.inner_text("#cell").startswith(f"{x},{y}: safe · signal carry · ")
    assert page.inner_text("#cell").endswith(("terminal", "AND gate", "wire"))


def test_an_old_browser_is_told_so(tab, tmp_path):
    draw(FIVE_CELLS, path := tmp_path / "page.html")
    path.write_text("<script>delete Map.groupBy</script>" + path.read_text("utf-8"), "utf-8")
    with tab.expect_event("pageerror"):
        tab.goto(path.as_uri())
    assert tab.is_visible("#status") and status(tab) == "This page needs a browser of 2024 or later."


def test_names_stay_text(explore):
    page = explore(reduce("count", awkward_circuit()), title="</title><i>")
    assert page.locator(".name").all_text_contents() == [*AWKWARD, "out & <more>"]
    assert page.title() == page.inner_text("h1") == "</title><i>"


def test_a_gadget_has_a_table_of_states_and_its_output_follows_its_inputs(explore):
    page = explore("hex:and")
    for name in "ab":
        assert page.get_by_role("switch", name="c").inner_text() == "0"
        page.get_by_role("switch", name=name).click()
    assert page.get_by_role("switch", name="c").inner_text() == "1"
    rows = [row.split()[:3] for row in page.locator("#states tr").all_inner_texts()]
    assert ["".join(row) for row in rows] == ["abc", "000", "010", "100", "111"]
    page.get_by_label("Show a = 0, b = 1, c = 0").press("Enter")
    assert [value(page, name) for name in "abc"] == ["0", "1", "0"]


@pytest.mark.parametrize(
    "board", [FIVE_CELLS, parse_board("6x2x4\nH1H2HH\nHHHHHH"), parse_board("4x2\nH1HH\nHHHH")]
)
def test_random_layouts_are_equally_likely(explore, board):
    page, deals = explore(board), 200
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
    click(page, "#shuffle")
    page.hover("#board")
    assert page.inner_text("#cell").startswith("3,2:")
    assert verify_layout(board, np.reshape(mines_shown(page, board), (6, 7))).ok


def test_the_cells_that_a_number_counts_are_tinted_on_hover_touch_and_focus(explore):
    board = parse_board("5x5 knight\nHHHHH\nHHHHH\nHH2HH\nHHHHH\nHHHHH")
    page = explore(board)
    plain, (x, y) = painted(page), middle(page)
    rows, columns = (size // 2 + 45 * np.arange(-2, 3) for size in plain.shape[:2])
    for point in (page.mouse.move, page.touchscreen.tap, lambda *_: press(page, "Shift", (2, 2))):
        page.mouse.move(x - 90, y - 90)
        point(x, y)
        changed = (painted(page) != plain).any(axis=2)[np.ix_(rows, columns)]
        assert cells_of(changed) == sorted(board.neighbours((2, 2)), key=lambda cell: cell[::-1])


def test_long_names_can_be_read_in_full(explore):
    first, *others = inputs(*(f"request_line_{index}GAT({index})" for index in range(12)))
    page = explore(
        reduce("count", circuit(grant=first & others[0], **{f"o{n}": one for n, one in enumerate(others)}))
    )
    assert page.evaluate(
        """[...document.querySelectorAll(".name")].every(
          (name) => name.scrollWidth <= name.clientWidth && name.offsetHeight < 40)"""
    )


def check_claims(said, before, cell):
    """Sets what the page says of a move beside the solver, and returns whether that was a guess."""
    proved = provable(before)
    assert ("was provably safe." in said.replace("Another cell was", "")) == (cell in proved.safe)
    assert ("provably a mine" in said) == (cell in proved.mines)
    is_guess = cell not in proved.safe + proved.mines
    assert ("safe with chance" in said) == is_guess
    if is_guess:
        assert f"safe with chance {1 - solve(before).probabilities[cell]}." in said or "%" in said
        assert "Another cell was provably safe" not in said or proved.safe
    if "best move" in said:
        best = play(before)
        assert ("It was a best move" in said) == (cell in best.best) and f" {best.win}." in said
    return is_guess


def check_hint(page, before):
    click(page, "#hint")
    said, safe = status(page), provable(before).safe
    assert said.startswith("No cell is provably safe") == (not safe)
    cell = named_cell(said, "in the (?:green|orange) ring")
    assert not safe or cell in safe
    assert "A best guess" not in said or cell in play(before).best
    return cell


def ruled_game(rules, grid, seed):
    """A small position under some rule, with a cell that shows nothing, and its mines."""
    rule, chance = rule_named(rules, grid), np.random.default_rng(seed)
    while rule.broken(mines := chance.random((4, 5)) < 0.35).any():
        pass
    states = np.where(~mines & (chance.random(mines.shape) < 0.5), rule.numbers(mines), COVERED)
    states[tuple(np.argwhere(~mines)[0])] = BLANK
    return Board(rule.grid, states, int(mines.sum()), rule), mines


def built_game(kind, source, seed):
    built = reduce(kind, source)
    return built, random.Random(seed).choice(list(layouts(built.board)))


GAMES = {
    "pp": lambda: built_game("pp", "a & b", 1),
    "pspace": lambda: built_game("pspace", "random x; exists y: x ^ y", 2),
    "inference": lambda: built_game("inference", "a", 3),
    "square": lambda: scattered(GRIDS["square"], 7, 5, seed=4),
    "tri": lambda: scattered(GRIDS["tri"], 6, 4, seed=5),
    "deviation": lambda: ruled_game("plain", "deviation", 6),
    "liar": lambda: ruled_game("liar", "square", 7),
    "wall+triplet": lambda: ruled_game("wall+triplet", "square", 8),
    "multiple+quad": lambda: ruled_game("multiple+quad", "square", 9),
}


@pytest.mark.parametrize("name", GAMES)
def test_every_claim_in_a_game_agrees_with_the_solver(explore, name):
    subject, mines = GAMES[name]()
    board, chance = getattr(subject, "board", subject), random.Random(name)
    page = explore(subject, layouts=[mines])
    for is_assisted in (False, True):
        page.evaluate("(on) => (document.getElementById('assist').checked = on)", is_assisted)
        click(page, "#restart")
        guessed, shown = False, cells(page, board)
        for _ in range(4):
            before, choices = position_of(shown, board), cells_of(shown == "covered")
            safe = [(x, y) for x, y in choices if not mines[y, x]]
            cell = chance.choice(
                [check_hint(page, before), chance.choice(choices), *chance.choices(safe, k=3)]
            )
            if cell not in choices:
                continue
            press(page, "Enter", cell)
            said = status(page)
            guessed |= check_claims(said, before, cell)
            assert said.startswith("You lost") == mines[cell[::-1]]
            if said.startswith(("You lost", "You won")):
                assert ("by logic" in said) == (said.startswith("You won") and not guessed)
                break
            shown = cells(page, board)
            assert not layout_fault(position_of(shown, board), mines)
            if is_assisted:
                proved = provable(position_of(shown, board))
                assert not proved.safe and set(proved.mines) == set(cells_of(shown == "flagged"))


@pytest.mark.parametrize(("kind", "source", "name"), [("pp", "a & b", "f"), ("pspace", "exists y: y", "y")])
def test_wires_and_gadgets_win_a_game_that_is_too_large_to_count(explore, kind, source, name, monkeypatch):
    monkeypatch.setattr(game_data, "_MOST_COUNTED", 0)
    built = reduce(kind, source)
    x, y = built.manifest.outputs["f"]
    page = explore(built, layouts=[next(mines for mines in layouts(built.board) if mines[y, x])])
    click(page, "#hint")
    assert "too large for it to be sure" in status(page)
    bet(page, name, 1)
    assert status(page).startswith(f"You won. Your bet {name} = 1 was safe, though this page had no proof")


def test_a_liar_tells_the_same_lies_after_a_reload_and_a_new_start(explore):
    board = parse_board("6x2x1 square liar\nH H H H H H\n1 - - - - -")
    page = explore(board)
    click(page, "#deal")
    press(page, "Enter", *cells_of(cells(page, board) == "covered"))
    mines = np.isin(shown := cells(page, board), ("mine", "flagged"))
    reload(page)
    assert np.array_equal(cells(page, board), shown)
    click(page, "#restart")
    press(page, "Enter", *cells_of(~mines))
    is_open = np.char.startswith(shown, "open")
    assert "You won" in status(page) and np.array_equal(cells(page, board)[is_open], shown[is_open])


def test_a_rule_is_stated_and_only_a_clue_that_proves_all_safe_cascades(explore):
    mines = [(4, 0)]
    for rules, opened in (("wall", 8), ("modulo", 1), ("liar", 1)):
        rule = rule_named(rules)
        board = Board(rule.grid, np.full((3, 5), COVERED), 1, rule)
        page = explore(board, layouts=[mines])
        assert rule.description in page.inner_text("#rule")
        press(page, "Enter", (1, 1))
        assert min(np.count_nonzero(position(page, board).cells != COVERED), 8) == opened


def test_hints_and_new_games_are_right_where_layouts_are_too_many_to_count(explore):
    rule = rule_named("triplet")
    mines = np.zeros((12, 12), bool)
    mines[::3, ::3] = mines[1::3, ::3] = True
    blank = Board(rule.grid, np.full(mines.shape, COVERED), int(mines.sum()), rule)
    board = blank.with_cells(
        np.where(~mines & (np.indices(mines.shape)[0] < 2), rule.numbers(mines), COVERED)
    )
    page = explore(board, layouts=[mines])
    click(page, "#hint")
    assert named_cell(status(page), "in the green ring") in provable(board).safe
    press(page, "Enter", (10, 10))
    assert "this page had no proof" in status(page)
    click(page, "#deal")
    assert "too many layouts to count" in page.inner_text("#caveat")
    press(page, "Enter", *cells_of(~mines))
    dealt = cells(page, board) == "mine"
    assert not layout_fault(blank, dealt) and np.count_nonzero(dealt & mines) < 20


@pytest.mark.parametrize("rules", ["liar", "quad"])
def test_a_construction_under_another_rule_is_explored_and_played(explore, rules):
    built = reduce("pp", "a & b", rules=rules)
    page = explore(built, values={"a": 1, "b": 1})
    assert value(page, "f") == "1" and f"under the rule {rules}" in page.inner_text("#theorem")
    click(page, "#play")
    bet(page, "f", 0)
    assert "It was a best move: it wins with chance 3/4." in status(page)
    assert ("You won" in status(page)) == (value(page, "f") == "0")


def test_the_table_of_a_peek_says_what_its_cells_show(explore):
    rows = [row.split("\t") for row in explore("peek").locator("#states tbody tr").all_inner_texts()]
    shown = [[words for words in row if words.startswith("shows")] for row in rows]
    assert len(rows) == 4 and all(len(one) == 1 for one in shown)
    assert shown[0] != shown[1] and shown[2] != shown[3]
