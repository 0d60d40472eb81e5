// How a cell looks close up.

const INK = "#1a1a1a";
const ALARM = "#e01800";
const START = "#008a3c";
const GUESS = "#c77700";
const FRESH_COLOUR = "#ffe14d";
const SANS = '"DejaVu Sans", Verdana, sans-serif';
const SERIF = '"STIX Two Text", "Times New Roman", serif';
// What a covered cell shows; an opened one shows OPENED plus its clue's code. Any cell is FRESH as it unfolds.
const [PLAIN, SAFE, MINE, MARKED, WRONG, FATAL, FRESH, OPENED] = [0, 1, 2, 3, 4, 5, 6, 7];
const GROUNDS = { [FATAL]: "#ff5a47", [WRONG]: "#ffc4bc", [FRESH]: FRESH_COLOUR };

function trace(pen, corners) {
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.closePath();
}

// Draws one of the signs that the page shares with still figures.
function stamp(pen, sign) {
  for (const { text, at, size, path, fill, stroke, width } of sign) {
    if (text) {
      Object.assign(pen, { font: `bold ${size}px ${SANS}`, textAlign: "center", fillStyle: fill });
      pen.fillText(text, ...at);
      continue;
    }
    if (fill) Object.assign(pen, { fillStyle: fill }).fill(new Path2D(path));
    if (stroke) Object.assign(pen, { strokeStyle: stroke, lineWidth: width }).stroke(new Path2D(path));
  }
}

// Pictures of cells, drawn at 100 units to the cell.
class Sprites {
  constructor(board, theme) {
    Object.assign(this, { board, theme, made: new Map(), size: 0 });
    // For each kind of cell, its box about its centre: left, top, width and height.
    this.boxes = board.grid.outlines.map((corners) => {
      const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
      const [left, top] = [Math.min(...xs), Math.min(...ys)];
      return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
    });
  }

  resize(pixels) {
    const size = 2 ** Math.ceil(Math.log2(pixels));
    if (size !== this.size || this.made.size > 4000) this.made.clear();
    this.size = size;
  }

  get(kind, shade, state, face, literal) {
    const key = ((((literal + 1) * 512 + face) * 256 + state) * 256 + shade) * this.boxes.length + kind;
    if (!this.made.has(key)) this.made.set(key, this.draw(kind, shade, state, face, literal));
    return this.made.get(key);
  }

  draw(kind, shade, state, face, literal) {
    const { theme, board } = this;
    const [left, top, width, height] = this.boxes[kind];
    const canvas = new OffscreenCanvas(Math.ceil(width * this.size), Math.ceil(height * this.size));
    const pen = canvas.getContext("2d");
    pen.scale(canvas.width / width / 100, canvas.height / height / 100);
    pen.translate(-100 * left, -100 * top);
    const wire = theme.wires[board.hues[literal >> 1]];
    const code = state === COVERED ? face - OPENED : state < BLANK ? state : -1;
    const isOpen = code >= 0 || state === BLANK;
    const ground = wire ? wire[board.isPrimed(literal) ? 2 : 1] : theme.covered;
    pen.fillStyle = state === FLAG ? theme.flagged : isOpen ? (wire?.[3] ?? "#fff") : ground;
    pen.fillStyle = GROUNDS[face] ?? pen.fillStyle;
    pen.strokeStyle = state === COVERED && !isOpen ? theme.edge : theme.rule;
    pen.lineWidth = 5;
    trace(
      pen,
      board.grid.outlines[kind].map(([x, y]) => [100 * x, 100 * y]),
    );
    pen.fill();
    pen.stroke();
    const { signs } = theme;
    stamp(pen, signs.wedges[kind][shade]);
    if (isOpen) stamp(pen, signs.clues[code] ?? signs.dash);
    else if (state === FLAG || face === MARKED || face === WRONG) stamp(pen, signs.flag);
    else if (face === MINE || face === FATAL) stamp(pen, signs.mine);
    else if (literal >= 0) this.symbol(pen, board.name(literal));
    if (face === WRONG) this.cross(pen);
    return canvas.transferToImageBitmap();
  }

  cross(pen) {
    Object.assign(pen, { strokeStyle: INK, lineWidth: 11 }).stroke(
      new Path2D("M-36 -36L36 36M-36 36L36 -36"),
    );
  }

  symbol(pen, { letter, subscript, prime }) {
    pen.font = `italic 76px ${SERIF}`;
    const head = pen.measureText(letter).width + 4;
    const width = head + Math.max(26 * subscript.length, 20 * prime.length);
    pen.scale(Math.min(1, 84 / width), Math.min(1, 84 / width));
    pen.fillStyle = INK;
    pen.fillText(letter, -width / 2, 20);
    pen.fillText(prime, head - width / 2, 20);
    pen.font = `52px ${SERIF}`;
    pen.fillText(subscript, head - width / 2 - 3, 38);
  }
}
