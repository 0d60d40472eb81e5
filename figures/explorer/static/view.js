// Drawing. Close up, each cell is a copy of a small picture; far off, covered cells and flags are dots.
// Either way, a frame's work is bounded by what is on the screen.

const CLOSE = 11;
const CLOSEST = 90;
const MOST_TAGS = 24;

function pixel(colour) {
  const rgb = parseInt(colour.slice(1), 16);
  return 0xff000000 | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

const FLAG_PIXEL = pixel("#e4e4e4");

class View {
  constructor(canvas, board, theme) {
    Object.assign(this, {
      canvas,
      board,
      theme,
      pen: canvas.getContext("2d"),
      sprites: new Sprites(board, theme),
    });
    // The point of the board in the middle of the screen, and the size of a cell there.
    Object.assign(this, { x: 0, y: 0, scale: CLOSE, cursor: -1, tags: [], alarms: [] });
    this.faces = new Uint8Array(board.covered.length);
    this.listDots();
    new ResizeObserver(() => this.redraw()).observe(canvas);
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

  // `face(place)` is what a covered cell shows close up, and `strong(place)` whether it stands out far off.
  paint(face, strong) {
    const { board, theme } = this;
    const wires = theme.wires.map((tints) => [pixel(tints[2]), pixel(tints[0])]);
    const [greys, fatal] = [[pixel(theme.covered), pixel("#555555")], pixel("#ff0000")];
    for (let y = 0, dot = 0; y < board.height; y++) {
      for (; dot < this.rowStarts[y + 1]; dot++) {
        const place = board.placeOf[y * board.width + this.dotColumns[dot]];
        this.dotColours[dot] = FLAG_PIXEL;
        if (place < 0) continue;
        this.faces[place] = face(place);
        const shades = wires[board.hues[board.literals[place] >> 1]] ?? greys;
        this.dotColours[dot] = this.faces[place] === FATAL ? fatal : shades[Number(strong(place))];
      }
    }
    this.redraw();
  }

  fit([left, top, width, height]) {
    const [first, last] = [
      this.board.centre(left, top),
      this.board.centre(left + width - 1, top + height - 1),
    ];
    [this.x, this.y] = [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2];
    const across = this.canvas.clientWidth / (last[0] - first[0] + 4);
    this.scale = Math.min(across, this.canvas.clientHeight / (last[1] - first[1] + 5), CLOSEST / 2);
    this.farthest = Math.min(this.farthest ?? 1, this.scale / 2);
    this.redraw();
  }

  toBoard(x, y) {
    const { clientWidth, clientHeight } = this.canvas;
    return [this.x + (x - clientWidth / 2) / this.scale, this.y + (y - clientHeight / 2) / this.scale];
  }

  toScreen(cell) {
    const [x, y] = this.board.centre(...this.board.position(cell));
    const [left, top] = this.toBoard(0, 0);
    return [(x - left) * this.scale, (y - top) * this.scale];
  }

  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    this.redraw();
  }

  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const before = this.toBoard(x, y);
    this.scale = Math.min(Math.max(this.scale * factor, this.farthest), CLOSEST);
    const after = this.toBoard(x, y);
    this.pan((after[0] - before[0]) * this.scale, (after[1] - before[1]) * this.scale);
  }

  bringIn(cell) {
    const [x, y] = this.toScreen(cell);
    const inside = x > 20 && y > 20 && x < this.canvas.clientWidth - 20 && y < this.canvas.clientHeight - 50;
    if (!inside || this.scale < CLOSE) [this.x, this.y] = this.board.centre(...this.board.position(cell));
    if (this.scale < CLOSE) this.scale = 2 * CLOSE;
    this.redraw();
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
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
      (side) => Math.ceil(side * ratio) || 1,
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    if (this.scale >= CLOSE) this.drawCells(ratio);
    else this.drawDots(ratio);
    // Close up, a tag would hide numbers, and the cells tell their own names.
    if (this.scale < 1.6 * CLOSE) this.drawTags();
    else for (const { cell } of this.tags) this.frame(cell, INK);
    this.drawMarks();
  }

  visible() {
    const { clientWidth, clientHeight } = this.canvas;
    return this.board.reaching(this.toBoard(0, 0), this.toBoard(clientWidth, clientHeight));
  }

  drawCells(ratio) {
    const { board, pen, scale } = this;
    const [firstX, lastX, firstY, lastY] = this.visible();
    const [left, top] = this.toBoard(0, 0);
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.sprites.resize(scale * ratio);
    for (let y = firstY; y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        const state = board.cells[y * board.width + x];
        if (state === 0 && scale < 1.6 * CLOSE) continue;
        const place = board.placeOf[y * board.width + x];
        const kind = board.kind(x, y);
        const sprite = this.sprites.get(kind, state, this.faces[place] ?? 0, board.literals[place] ?? -1);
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
    this.pen.putImageData(this.image, 0, 0);
  }

  ring(cell, radius, colour, width) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(...this.toScreen(cell), radius, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
  }

  drawMarks() {
    const { board, pen, scale } = this;
    for (const cell of scale > 2 ? board.peeks.keys() : [])
      this.ring(cell, scale / 2, this.theme.accent, scale / 10);
    for (const cell of this.alarms) this.ring(cell, Math.max(2.6 * scale, 7), "#e01800", 3);
    if (this.cursor >= 0) this.frame(this.cursor, this.theme.accent);
  }

  frame(cell, colour) {
    const { board, pen } = this;
    const [[x, y], size] = [this.toScreen(cell), Math.max(this.scale, 6)];
    trace(
      pen,
      board.grid.outlines[board.kind(...board.position(cell))].map(([dx, dy]) => [
        x + dx * size,
        y + dy * size,
      ]),
    );
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2.5 }).stroke();
  }

  // Tags are {cell, words, colour}. One that would cover another is left out until there is room.
  drawTags() {
    const { pen, canvas } = this;
    const taken = [];
    pen.font = `italic 16px ${SERIF}`;
    const { clientWidth, clientHeight } = canvas;
    const placed = this.tags.map((tag) => [...this.toScreen(tag.cell), tag]);
    const inView = placed.filter(([x, y]) => x >= 0 && y >= 0 && x <= clientWidth && y <= clientHeight);
    for (const [x, y, { words, colour }] of inView.length <= MOST_TAGS ? inView : []) {
      const width = Math.min(pen.measureText(words).width, 240) + 10;
      const [left, top] = [Math.min(x + this.scale / 2, clientWidth - width), y - this.scale / 2 - 20];
      if (taken.some(([a, b, c]) => left < a + c && a < left + width && Math.abs(top - b) < 22)) continue;
      taken.push([left, top, width]);
      pen.beginPath();
      pen.roundRect(left, top, width, 20, [5, 5, 5, 0]);
      Object.assign(pen, { fillStyle: "#ffffffe6", strokeStyle: colour, lineWidth: 1.5 }).fill();
      pen.stroke();
      Object.assign(pen, { fillStyle: INK }).fillText(words, left + 5, top + 15, 240);
    }
  }
}
