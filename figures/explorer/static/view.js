// Drawing. Close up, each cell is a copy of a small picture; far off, covered cells and flags are dots.
// Either way, a frame's work is bounded by what is on the screen.

// Sizes of a cell, in pixels.
const CLOSE = 11;
const FINGER_SIZED = 17;
const COMFORTABLE = 30;
const CLOSEST = 90;
const SMALLEST_RING = 12;
const MOST_TAGS = 24;
// A board of up to so many cells keeps its numbers on a small screen.
const SMALL_BOARD = 10000;

function pixel(colour) {
  const rgb = parseInt(colour.slice(1), 16);
  return 0xff000000 | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

const FLAG_PIXEL = pixel("#e4e4e4");
const WHITE_PIXEL = pixel("#ffffff");

class View {
  constructor(canvas, board, theme) {
    Object.assign(this, { canvas, theme, pen: canvas.getContext("2d"), sprites: new Sprites(board, theme) });
    // The point of the board in the middle of the screen, and the size of a cell there.
    Object.assign(this, { x: 0, y: 0, scale: CLOSE, cursor: -1, tags: [], rings: [], cover: null });
    // The cells that the cursor's clue counts, and whether gadgets are outlined.
    Object.assign(this, { counted: [], outlined: true });
    // Tiny numbers all over a background would hide the wires.
    const isClear = !board.wires.length || !theme.signs.clues[0].length;
    this.close = isClear && board.cells.length <= SMALL_BOARD ? CLOSE / 2 : CLOSE;
    this.setBoard(board);
    this.measure();
    new ResizeObserver(() => this.resized()).observe(canvas);
  }

  // To ask the canvas for its size at each use would lay the page out again.
  measure() {
    Object.assign(this, { width: this.canvas.clientWidth, height: this.canvas.clientHeight });
  }

  // A view that the reader has moved stays, unless the screen was turned.
  resized() {
    this.measure();
    const upright = innerHeight > innerWidth;
    if (this.fitted || upright !== this.upright) this.fit(this.fitted ?? this.board.view);
    this.redraw();
  }

  setBoard(board) {
    if (board === this.board) return;
    Object.assign(this, { board, faces: new Uint16Array(board.covered.length) });
    this.listDots();
  }

  saved() {
    const { x, y, scale, fitted, cursor } = this;
    return { x, y, scale, fitted, cursor };
  }

  listDots() {
    const { cells, width, height } = this.board;
    const dots = [];
    this.rowStarts = new Int32Array(height + 1);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) if (cells[y * width + x] >= COVERED) dots.push(x);
      this.rowStarts[y + 1] = dots.length;
    }
    this.dotColumns = Int32Array.from(dots);
    this.dotColours = new Int32Array(dots.length);
  }

  // A mode's `face(place)` is what a covered cell shows close up, and `strong(place)` whether it stands out.
  paint(mode) {
    this.setBoard(mode.board);
    const { board, theme } = this;
    const wires = theme.wires.map((tints) => [pixel(tints[2]), pixel(tints[0])]);
    const [greys, fatal] = [[pixel(theme.covered), pixel("#808080")], pixel("#ff0000")];
    for (let y = 0, dot = 0; y < board.height; y++) {
      for (; dot < this.rowStarts[y + 1]; dot++) {
        const place = board.placeOf[y * board.width + this.dotColumns[dot]];
        this.dotColours[dot] = FLAG_PIXEL;
        if (place < 0) continue;
        this.faces[place] = mode.face(place);
        const literal = board.literals[place];
        const shades = (literal >= 0 && wires[board.hues[literal >> 1]]) || greys;
        this.dotColours[dot] = this.faces[place] === FATAL ? fatal : shades[Number(mode.strong(place))];
        if (this.faces[place] >= OPENED && shades === greys) this.dotColours[dot] = WHITE_PIXEL;
      }
    }
    this.redraw();
  }

  fit(rectangle) {
    const [left, top, width, height] = rectangle;
    const [first, last] = [
      this.board.centre(left, top),
      this.board.centre(left + width - 1, top + height - 1),
    ];
    [this.x, this.y] = [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2];
    // Wires end in tags, which need room.
    const margin = 2 * this.board.radius + (this.board.wires.length ? 2.5 : 0);
    const across = this.width / (last[0] - first[0] + margin);
    this.scale = Math.min(across, this.height / (last[1] - first[1] + margin), CLOSEST / 2);
    Object.assign(this, { fitted: rectangle, upright: innerHeight > innerWidth });
    this.farthest = Math.min(this.farthest ?? 1, this.scale / 2);
    this.redraw();
  }

  toBoard(x, y) {
    return [this.x + (x - this.width / 2) / this.scale, this.y + (y - this.height / 2) / this.scale];
  }

  toScreen(cell) {
    const [x, y] = this.board.centre(...this.board.position(cell));
    const [left, top] = this.toBoard(0, 0);
    return [(x - left) * this.scale, (y - top) * this.scale];
  }

  pan(dx, dy) {
    this.fitted = null;
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    this.redraw();
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.toBoard(x, y);
    this.scale = Math.min(Math.max(this.scale * factor, this.farthest), CLOSEST);
    const after = this.toBoard(x, y);
    this.pan((after[0] - before[0]) * this.scale, (after[1] - before[1]) * this.scale);
  }

  canAim(byFinger) {
    return this.scale >= (byFinger ? FINGER_SIZED : this.close);
  }

  // The point stays where it is on the screen, so a second tap there meets the same cell.
  zoomToAim(x, y) {
    this.zoom(COMFORTABLE / this.scale, x, y);
  }

  isNear(cell, other) {
    const [[x, y], [otherX, otherY]] = [this.toScreen(cell), this.toScreen(other)];
    return cell === other || Math.hypot(x - otherX, y - otherY) <= 1.5 * SMALLEST_RING;
  }

  bringIn(cell) {
    if (this.scale < this.close) this.zoomToAim(...this.toScreen(cell));
    const [[x, y], edge] = [this.toScreen(cell), this.scale / 2];
    if (x < edge || y < edge || x > this.width - edge || y > this.height - edge)
      this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  hides(cell) {
    return this.cover !== null && this.cover.order[cell] > this.cover.step;
  }

  isFresh(cell) {
    return this.cover?.step > 0 && this.cover.order[cell] === this.cover.step;
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen } = this;
    const ratio = devicePixelRatio;
    const [width, height] = [this.width, this.height].map((side) => Math.ceil(side * ratio) || 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    if (this.scale >= this.close) this.drawCells(ratio);
    else this.drawDots(ratio);
    this.drawCounted();
    const outlines = this.outlined && !this.cover ? outlinesInView(this) : [];
    drawOutlines(this, outlines);
    // Close up, a tag would hide numbers, and the cells tell their own names.
    const isTagged = this.scale < 1.6 * CLOSE || this.cover;
    for (const { cell } of isTagged ? [] : this.tags) this.frame(cell, INK);
    drawNames(this, outlines);
    if (isTagged) this.drawTags();
    this.drawMarks();
  }

  visible() {
    return this.board.reaching(this.toBoard(0, 0), this.toBoard(this.width, this.height));
  }

  drawCells(ratio) {
    const { board, pen, scale } = this;
    const [firstX, lastX, firstY, lastY] = this.visible();
    const [left, top] = this.toBoard(0, 0);
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.sprites.resize(scale * ratio);
    for (let y = firstY; y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        const [cell, kind] = [y * board.width + x, board.kind(x, y)];
        const hidden = this.hides(cell);
        const [state, place] = hidden ? [COVERED, -1] : [board.cells[cell], board.placeOf[cell]];
        const face = this.isFresh(cell) ? FRESH : (this.faces[place] ?? PLAIN);
        const { shade } = board.rule.kindAt(x, y);
        const isEmpty = !shade && face === PLAIN && this.theme.signs.clues[state]?.length === 0;
        if (isEmpty && scale < 1.6 * CLOSE && board.wires.length) continue;
        const sprite = this.sprites.get(kind, shade, state, face, board.literals[place] ?? -1);
        const [centre, box] = [board.centre(x, y), this.sprites.boxes[kind]];
        const [startX, startY] = [centre[0] + box[0] - left, centre[1] + box[1] - top];
        pen.drawImage(sprite, startX * scale, startY * scale, box[2] * scale, box[3] * scale);
      }
    }
  }

  drawDots(ratio) {
    const { width, height } = this.canvas;
    if (this.image?.width !== width || this.image.height !== height)
      this.image = new ImageData(width, height);
    const pixels = new Int32Array(this.image.data.buffer).fill(-1);
    const { board } = this;
    const { pitch } = board.grid;
    const [firstX, lastX, firstY, lastY] = this.visible();
    const [left, top] = this.toBoard(0, 0);
    const scale = this.scale * ratio;
    const size = Math.max(1, Math.round(scale));
    const { dotColumns, dotColours, rowStarts } = this;
    for (let y = firstY; y <= lastY; y++) {
      for (let dot = rowStarts[y], end = rowStarts[y + 1]; dot < end && dotColumns[dot] <= lastX; dot++) {
        const x = dotColumns[dot];
        if (x < firstX) continue;
        const shift = board.shifts[board.kind(x, y)];
        const startX = Math.floor((x * pitch[0] + shift[0] - left - 0.5) * scale);
        const startY = Math.floor((y * pitch[1] + shift[1] - top - 0.5) * scale);
        for (let row = Math.max(startY, 0); row < startY + size && row < height; row++) {
          for (let column = Math.max(startX, 0); column < startX + size && column < width; column++) {
            const at = row * width + column;
            // Where cells share a pixel, a flag must not hide a wire.
            if (dotColours[dot] !== FLAG_PIXEL || pixels[at] === -1) pixels[at] = dotColours[dot];
          }
        }
      }
    }
    if (this.cover) this.drawCover(pixels, scale);
    this.pen.putImageData(this.image, 0, 0);
  }

  // From afar, each pixel is taken to lie in the cell that even columns and rows would put there.
  drawCover(pixels, scale) {
    const { board, cover } = this;
    const { width, height } = this.canvas;
    const [hidden, fresh] = [pixel(this.theme.covered), pixel(FRESH_COLOUR)];
    const lines = (count, axis) => {
      const origin = this.toBoard(0, 0)[axis] - board.shifts[0][axis];
      return Int32Array.from({ length: count }, (_, at) =>
        Math.round((origin + at / scale) / board.grid.pitch[axis]),
      );
    };
    const columns = lines(width, 0);
    lines(height, 1).forEach((y, row) => {
      for (let column = 0; column < width && y >= 0 && y < board.height; column++) {
        if (columns[column] < 0 || columns[column] >= board.width) continue;
        const step = cover.order[y * board.width + columns[column]];
        if (step > cover.step) pixels[row * width + column] = hidden;
        else if (step === cover.step && step > 0) pixels[row * width + column] = fresh;
      }
    });
  }

  ring(cell, radius, colour, width) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(...this.toScreen(cell), radius, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
  }

  drawMarks() {
    const { board, scale } = this;
    for (const cell of scale > 2 && !this.cover ? board.peeks.keys() : [])
      this.ring(cell, scale / 2, this.theme.accent, scale / 10);
    for (const { cell, radius, colour } of this.rings)
      this.ring(cell, Math.max(radius * scale, SMALLEST_RING), colour, 3);
    if (this.cursor >= 0) this.frame(this.cursor, this.theme.accent);
  }

  drawCounted() {
    const { pen, theme } = this;
    for (const cell of this.scale >= this.close ? this.counted : []) {
      this.traceCell(cell);
      Object.assign(pen, {
        fillStyle: `${theme.accent}30`,
        strokeStyle: theme.accent,
        lineWidth: 1.2,
      }).fill();
      pen.stroke();
    }
  }

  frame(cell, colour) {
    this.traceCell(cell);
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: 2.5 }).stroke();
  }

  traceCell(cell) {
    const { board, pen } = this;
    const [[x, y], size] = [this.toScreen(cell), Math.max(this.scale, 6)];
    trace(
      pen,
      board.grid.outlines[board.kind(...board.position(cell))].map(([dx, dy]) => [
        x + dx * size,
        y + dy * size,
      ]),
    );
  }

  // Tags are {cell, words, colour}. One that would cover another is left out until there is room.
  drawTags() {
    const { pen } = this;
    const taken = [];
    pen.font = `italic 16px ${SERIF}`;
    const gap = this.cover ? Math.max(this.scale, SMALLEST_RING) : this.scale / 2;
    const placed = this.tags.map((tag) => [...this.toScreen(tag.cell), tag]);
    const inView = placed.filter(([x, y]) => x >= 0 && y >= 0 && x <= this.width && y <= this.height);
    for (const [x, y, { words, colour }] of inView.length <= MOST_TAGS ? inView : []) {
      const width = Math.min(pen.measureText(words).width + 10, this.width);
      const [left, top] = [Math.min(x + gap, this.width - width), Math.max(y - gap - 20, 0)];
      if (taken.some(([a, b, c]) => left < a + c && a < left + width && Math.abs(top - b) < 22)) continue;
      taken.push([left, top, width]);
      pen.beginPath();
      pen.roundRect(left, top, width, 20, [5, 5, 5, 0]);
      Object.assign(pen, { fillStyle: "#ffffffe6", strokeStyle: colour, lineWidth: 1.5 }).fill();
      pen.stroke();
      Object.assign(pen, { fillStyle: INK }).fillText(words, left + 5, top + 15, width - 10);
    }
  }
}
