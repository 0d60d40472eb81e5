"""Reading and working an explorer's page in a browser, only by what it shows its reader."""

import base64
import io

import numpy as np
from PIL import Image

from minesmith.grids.rule import BLANK, COVERED, FLAG

# To draw after each step of a test would take most of its time, so frames wait for `drawHeldFrames()`.
HOLD_FRAMES = """{
  const held = [];
  window.nextFrame = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) => held.push(draw);
  window.drawHeldFrames = () => held.splice(0).forEach((draw) => draw());
}"""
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
          // A resize is seen at the end of the first frame.
          for (const _ of [1, 2]) await new Promise(nextFrame);
          drawHeldFrames();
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


def position(page, board):
    return position_of(cells(page, board), board)


def position_of(said, board):
    """The position of the page's game, from what it says of the cells. A player's flags are no part of it."""
    states = {"flag": FLAG, "open, shows nothing": BLANK}
    states |= {f"open, {board.rule.clue_text(code)}": code for code in range(len(board.rule.clues))}
    return board.with_cells([[states.get(words, COVERED) for words in row] for row in said])


def middle(page):
    """The middle of the board's canvas."""
    box = page.locator("#board").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def reload(page):
    page.reload()
    page.wait_for_selector("body.ready")
