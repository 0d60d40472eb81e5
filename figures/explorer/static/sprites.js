// How a cell looks close up.

const INK = "#1a1a1a";
const ALARM = "#e01800";
const START = "#008a3c";
const FRESH_COLOUR = "#ffe14d";
const SERIF = '"STIX Two Text", "Times New Roman", serif';
// What a covered cell shows; an opened one shows OPENED plus its number. Any cell is FRESH as it unfolds.
const [PLAIN, SAFE, MINE, MARKED, WRONG, FATAL, FRESH, OPENED] = [0, 1, 2, 3, 4, 5, 6, 7];
const GROUNDS = { [FATAL]: "#ff5a47", [WRONG]: "#ffc4bc", [FRESH]: FRESH_COLOUR };

function trace(pen, corners) {
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.closePath();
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

  get(kind, state, face, literal) {
    const key = (((literal + 1) * 32 + face) * 16 + state) * this.boxes.length + kind;
    if (!this.made.has(key)) this.made.set(key, this.draw(kind, state, face, literal));
    return this.made.get(key);
  }

  draw(kind, state, face, literal) {
    const { theme, board } = this;
    const [left, top, width, height] = this.boxes[kind];
    const canvas = new OffscreenCanvas(Math.ceil(width * this.size), Math.ceil(height * this.size));
    const pen = canvas.getContext("2d");
    pen.scale(canvas.width / width / 100, canvas.height / height / 100);
    pen.translate(-100 * left, -100 * top);
    const wire = theme.wires[board.hues[literal >> 1]];
    const number = state !== COVERED ? (state === FLAG ? -1 : state) : face - OPENED;
    const ground = wire ? wire[board.isPrimed(literal) ? 2 : 1] : theme.covered;
    pen.fillStyle = state === FLAG ? theme.flagged : number >= 0 ? (wire?.[3] ?? "#fff") : ground;
    pen.fillStyle = GROUNDS[face] ?? pen.fillStyle;
    pen.strokeStyle = state === COVERED && number < 0 ? theme.edge : theme.rule;
    pen.lineWidth = 5;
    trace(
      pen,
      board.grid.outlines[kind].map(([x, y]) => [100 * x, 100 * y]),
    );
    pen.fill();
    pen.stroke();
    if (number > 0) this.number(pen, number);
    else if (state === FLAG || face === MARKED || face === WRONG) this.flag(pen);
    else if (face === MINE || face === FATAL) this.mine(pen);
    else if (number < 0 && literal >= 0) this.symbol(pen, board.name(literal));
    if (face === WRONG) this.cross(pen);
    return canvas.transferToImageBitmap();
  }

  number(pen, number) {
    pen.font = `bold ${number < 10 ? 62 : 48}px "DejaVu Sans", Verdana, sans-serif`;
    pen.textAlign = "center";
    pen.fillStyle = this.theme.digits[number - 1];
    pen.fillText(number, 0, number < 10 ? 22 : 17);
  }

  flag(pen) {
    pen.fillStyle = this.theme.flag;
    pen.fill(new Path2D("M10 -33V5L-27 -14Z"));
    pen.fillStyle = INK;
    pen.fill(new Path2D("M5 -33H12V20L26 25V30H-20V25L5 19Z"));
  }

  cross(pen) {
    Object.assign(pen, { strokeStyle: INK, lineWidth: 11 }).stroke(
      new Path2D("M-36 -36L36 36M-36 36L36 -36"),
    );
  }

  mine(pen) {
    pen.fillStyle = pen.strokeStyle = INK;
    pen.lineWidth = 7;
    pen.stroke(new Path2D("M-35 0H35M0 -35V35M-25 -25L25 25M-25 25L25 -25"));
    pen.fill(new Path2D("M-24 0a24 24 0 1 0 48 0a24 24 0 1 0 -48 0"));
    pen.fillStyle = "#fff";
    pen.fillRect(-13, -13, 10, 10);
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
