// The part of the board that is on the screen. Points of the board are in cells' widths.

// Sizes of a cell, in pixels.
const CLOSE = 11;
const FINGER_SIZED = 17;
const COMFORTABLE = 30;
const CLOSEST = 90;
// A board of up to so many cells keeps its numbers on a small screen, unless those of a background would
// hide its wires.
const SMALL_BOARD = 10000;
const KEEPS_NUMBERS = DATA.cells.length <= SMALL_BOARD && !(DATA.wires.length && SIGNS[0].length);
const SMALLEST_SPRITE = KEEPS_NUMBERS ? CLOSE / 2 : CLOSE;

const canvas = byId("board");
const pen = canvas.getContext("2d");

// The first and last columns, and the first and last rows, whose cells can reach a box of the board.
function reaching(low, high) {
  const { bounds, radius, pitch } = DATA;
  return [0, 1].flatMap((axis) => [
    Math.max(bounds[axis], Math.floor((low[axis] - radius) / pitch[axis])),
    Math.min(bounds[axis] + bounds[axis + 2] - 1, Math.ceil((high[axis] + radius) / pitch[axis])),
  ]);
}

function* cellsIn([firstX, lastX, firstY, lastY]) {
  for (let y = firstY; y <= lastY; y++) {
    for (let x = firstX; x <= lastX; x++) yield cellOf(x, y);
  }
}

class View {
  constructor() {
    // The point of the board in the middle of the screen, and the size of a cell there.
    Object.assign(this, { x: 0, y: 0, scale: CLOSE, farthest: 1, cursor: -1 });
    this.resized();
    this.fit(DATA.window);
    new ResizeObserver(() => this.resized()).observe(canvas);
  }

  // A view that the reader has moved stays, unless the screen was turned.
  resized() {
    // To ask the canvas for its size at each use would lay the page out again.
    Object.assign(this, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (this.fitted || this.upright !== innerHeight > innerWidth) this.fit(this.fitted ?? DATA.bounds);
    redraw();
  }

  saved() {
    const { x, y, scale, fitted, cursor } = this;
    return { x, y, scale, fitted, cursor };
  }

  restore(saved) {
    Object.assign(this, saved);
  }

  fit(rectangle = DATA.bounds) {
    const [left, top, width, height] = rectangle;
    const first = centreOf(cellOf(left, top));
    const last = centreOf(cellOf(left + width - 1, top + height - 1));
    [this.x, this.y] = [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2];
    // Wires end in tags, which need room.
    const margin = 2 * DATA.radius + (DATA.wires.length ? 2.5 : 0);
    const across = this.width / (last[0] - first[0] + margin);
    this.scale = Math.min(across, this.height / (last[1] - first[1] + margin), CLOSEST / 2);
    Object.assign(this, { fitted: rectangle, upright: innerHeight > innerWidth });
    this.farthest = Math.min(this.farthest, this.scale / 2);
    redraw();
  }

  toBoard(x, y) {
    return [this.x + (x - this.width / 2) / this.scale, this.y + (y - this.height / 2) / this.scale];
  }

  toScreen(cell) {
    const [x, y] = centreOf(cell);
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  // A path about a cell's centre, as it lies on the screen.
  placed(path, cell, size = this.scale) {
    const [x, y] = this.toScreen(cell);
    const placed = new Path2D();
    placed.addPath(new Path2D(path), new DOMMatrix().translate(x, y).scale(size / UNITS));
    return placed;
  }

  cellAt(x, y) {
    const point = this.toBoard(x, y);
    // The pen's scale applies to the path, but not to the point.
    const scaled = pen.getTransform().transformPoint({ x, y });
    const holds = (cell) => pen.isPointInPath(this.placed(kindOf(cell).outline, cell), scaled.x, scaled.y);
    return [...cellsIn(reaching(point, point))].find(holds) ?? -1;
  }

  get visible() {
    return reaching(this.toBoard(0, 0), this.toBoard(this.width, this.height));
  }

  // Whether a point of the screen is on it, at least so far from its edge.
  holds([x, y], edge) {
    return x >= edge && y >= edge && x <= this.width - edge && y <= this.height - edge;
  }

  pan(dx, dy) {
    this.fitted = null;
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    redraw();
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.toBoard(x, y);
    this.scale = Math.min(Math.max(this.scale * factor, this.farthest), CLOSEST);
    const after = this.toBoard(x, y);
    this.pan((after[0] - before[0]) * this.scale, (after[1] - before[1]) * this.scale);
  }

  get isClose() {
    return this.scale >= SMALLEST_SPRITE;
  }

  // The point stays where it is on the screen, so a second tap there meets the same cell.
  zoomToAim(x, y) {
    this.zoom(COMFORTABLE / this.scale, x, y);
  }

  bringIn(cell) {
    if (!this.isClose) this.zoomToAim(...this.toScreen(cell));
    const [x, y] = this.toScreen(cell);
    if (!this.holds([x, y], this.scale / 2)) this.pan(this.width / 2 - x, this.height / 2 - y);
  }
}
