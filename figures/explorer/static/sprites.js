// How a cell looks close up. Shapes and signs are drawn at 100 units to the cell.

const UNITS = 100;
const THEME = DATA.theme;
const INK = "#1a1a1a";
const ALARM = "#e01800";
const START = "#008a3c";
const GUESS = "#c77700";
const FRESH_COLOUR = "#ffe14d";
const SANS = '"DejaVu Sans", Verdana, sans-serif';
const SERIF = '"STIX Two Text", "Times New Roman", serif';
// A cell's face is its state or one of these. It is HIDDEN while a board that unfolds has not reached it.
const [SAFE, MINE, MARKED, WRONG, FATAL, HIDDEN] = [256, 257, 258, 259, 260, 261];
const GROUNDS = { [FATAL]: "#ff5a47", [WRONG]: "#ffc4bc", [FLAG]: THEME.flagged };
const SIGNS = {
  ...THEME.signs,
  [MARKED]: THEME.signs[FLAG],
  [WRONG]: [...THEME.signs[FLAG], { path: "M-36 -36L36 36M-36 36L36 -36", stroke: INK, width: 11 }],
  [MINE]: THEME.mine,
  [FATAL]: THEME.mine,
};
const MOST_SPRITES = 4000;

function circle(radius) {
  return `M${radius} 0A1 1 0 0 0 ${-radius} 0A1 1 0 0 0 ${radius} 0Z`;
}

// Draws a mark: a path, or text at a point.
function stamp(pen, { path, text, at, size, fill, stroke, width }) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
  if (text) {
    Object.assign(pen, { font: `bold ${size}px ${SANS}`, textAlign: "center" });
    pen.fillText(text, ...at);
  }
  if (path && fill) pen.fill(new Path2D(path));
  if (path && stroke) pen.stroke(new Path2D(path));
}

function writeSymbol(pen, literal) {
  const { letter, subscript } = wireOf(literal);
  const prime = primeOf(literal);
  Object.assign(pen, { font: `italic 76px ${SERIF}`, fillStyle: INK });
  const head = pen.measureText(letter).width + 4;
  const width = head + Math.max(26 * subscript.length, 20 * prime.length);
  pen.scale(Math.min(1, 84 / width), Math.min(1, 84 / width));
  pen.fillText(letter, -width / 2, 20);
  pen.fillText(prime, head - width / 2, 20);
  pen.font = `52px ${SERIF}`;
  pen.fillText(subscript, head - width / 2 - 3, 38);
}

// The picture of a kind of cell, at `size` pixels to the cell.
function drawSprite(size, { box, outline, wedge }, face, literal, isFresh) {
  const [left, top, width, height] = box;
  const canvas = new OffscreenCanvas(Math.ceil(width * size), Math.ceil(height * size));
  const pen = canvas.getContext("2d");
  pen.scale(canvas.width / width / UNITS, canvas.height / height / UNITS);
  pen.translate(-UNITS * left, -UNITS * top);
  const [, plain = THEME.covered, primed = plain, open = "#fff"] = THEME.hues[wireOf(literal)?.hue] ?? [];
  const isOpen = face <= BLANK;
  const cover = literal >= 0 && primeOf(literal) ? primed : plain;
  const ground = isOpen ? open : cover;
  const fill = isFresh ? FRESH_COLOUR : (GROUNDS[face] ?? ground);
  const stroke = isOpen || face === FLAG ? THEME.rule : THEME.edge;
  stamp(pen, { path: outline, fill, stroke, width: 5 });
  for (const mark of [...wedge, ...(SIGNS[face] ?? [])]) stamp(pen, mark);
  if (!SIGNS[face] && literal >= 0) writeSymbol(pen, literal);
  return canvas.transferToImageBitmap();
}

// The pictures that have been drawn at one size.
class Sprites {
  made = new Map();

  resize(pixels) {
    const size = 2 ** Math.ceil(Math.log2(pixels));
    if (size !== this.size || this.made.size > MOST_SPRITES) this.made.clear();
    this.size = size;
  }

  get(kind, face, literal, isFresh) {
    const key = (((literal + 1) * 512 + face) * 2 + Number(isFresh)) * 2 ** 16 + kind.look;
    if (!this.made.has(key)) this.made.set(key, drawSprite(this.size, kind, face, literal, isFresh));
    return this.made.get(key);
  }
}
