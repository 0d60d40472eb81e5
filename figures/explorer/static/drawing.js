// Drawing a frame. Close up, each cell is a copy of a small picture; far off, it is a dot of colour.

// Sizes of a cell, in pixels, from which gadgets are outlined and named, and below which signals are tagged.
const SMALLEST_OUTLINED = 4;
const SMALLEST_NAMED = 11;
const LARGEST_TAGGED = 1.6 * CLOSE;
const SMALLEST_RING = 12;
const MOST_TAGS = 24;
const OUTLINE_COLOUR = "#24415f";

// The dots' colours, as pixels. After the first six, each wire's colour has a pale one and a strong one.
const [EMPTY_DOT, FLAG_DOT, FRESH_DOT, FATAL_DOT, GREY_DOT] = [0, 1, 2, 3, 4];
const WIRE_DOTS = THEME.hues.flatMap(([strong, , pale]) => [pale, strong]);
const DOT_PIXELS = Int32Array.from(
  ["#ffffff", "#e4e4e4", FRESH_COLOUR, "#ff0000", THEME.covered, "#808080", ...WIRE_DOTS],
  (colour) => parseInt(`ff${colour.match(/\w\w/g).reverse().join("")}`, 16),
);
const WHITE = DOT_PIXELS[EMPTY_DOT];

const sprites = new Sprites();
// What the mode shows: its `tags` and `rings`, and each cell's dot in `dots` once those are needed.
let scene;
let pendingFrame = null;
// The pixels of the far view, which are costly to allocate for each frame.
let image = null;

function redraw() {
  pendingFrame ??= requestAnimationFrame(() => {
    pendingFrame = null;
    drawFrame();
  });
}

function drawFrame() {
  const [width, height] = [view.width, view.height].map((side) => Math.ceil(side * devicePixelRatio) || 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  if (view.isClose) drawCells();
  else drawDots();
  const { scale, cursor } = view;
  for (const cell of view.isClose && mode.face(cursor) < BLANK ? around(cursor, "sees") : [])
    frame(cell, { fill: `${THEME.accent}30`, stroke: THEME.accent, width: 1.2 });
  // Close up, a tag would hide numbers, and the cells tell their own names.
  const isTagged = scale < LARGEST_TAGGED || mode.isCovering;
  for (const { cell } of isTagged ? [] : scene.tags) frame(cell, { stroke: INK, width: 2.5 });
  if (byId("outlined").checked && scale >= SMALLEST_OUTLINED && !mode.isCovering) drawOutlines();
  if (isTagged) drawTags();
  for (const cell of scale > 2 && !mode.isCovering ? PEEKS.keys() : [])
    ring(cell, scale / 2, THEME.accent, scale / 10);
  for (const { cell, colour, radius = 0.8 } of scene.rings)
    ring(cell, Math.max(radius * scale, SMALLEST_RING), colour, 3);
  if (cursor >= 0) frame(cursor, { stroke: THEME.accent, width: 2.5 });
}

function ring(cell, radius, stroke, width) {
  stamp(pen, { path: view.placed(circle(radius), cell, UNITS), stroke, width });
}

function frame(cell, style) {
  stamp(pen, { path: view.placed(kindOf(cell).outline, cell, Math.max(view.scale, 6)), ...style });
}

function drawCells() {
  const { scale } = view;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  sprites.resize(scale * devicePixelRatio);
  const leavesOutZeros = scale < LARGEST_TAGGED && DATA.wires.length;
  for (const cell of cellsIn(view.visible)) {
    const kind = kindOf(cell);
    const face = mode.face(cell);
    const isFresh = mode.isFresh?.(cell) ?? false;
    if (leavesOutZeros && !kind.wedge.length && !isFresh && SIGNS[face]?.length === 0) continue;
    const sprite = sprites.get(kind, face, face === HIDDEN ? -1 : LITERALS[cell], isFresh);
    const [x, y] = view.toScreen(cell);
    const [left, top, width, height] = kind.box;
    pen.drawImage(sprite, x + left * scale, y + top * scale, width * scale, height * scale);
  }
}

function dotOf(cell) {
  const face = mode.face(cell);
  if (mode.isFresh?.(cell)) return FRESH_DOT;
  if (face === HIDDEN) return GREY_DOT;
  if (face === FATAL) return FATAL_DOT;
  if (face === FLAG) return FLAG_DOT;
  const hue = LITERALS[cell] < 0 ? -1 : wireOf(LITERALS[cell]).hue;
  if (face <= BLANK && hue < 0) return EMPTY_DOT;
  return GREY_DOT + 2 * (hue + 1) + Number(mode.standsOut(cell));
}

// Unless cells are hidden, only the covered ones change, so a board keeps the dots of the others.
function allDots() {
  const { isCovering, board } = mode;
  if (isCovering) return board.cells.map((_, cell) => dotOf(cell));
  board.dots ??= board.cells.map((state) => (state === FLAG ? FLAG_DOT : EMPTY_DOT));
  for (const cell of board.covered) board.dots[cell] = dotOf(cell);
  return board.dots;
}

// The dots of a row are evenly spaced from its first cell, and so leave no gaps.
function drawDots() {
  const { width, height } = canvas;
  const dots = (scene.dots ??= allDots());
  if (image?.width !== width || image.height !== height) image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer).fill(WHITE);
  const [firstX, lastX, firstY, lastY] = view.visible;
  const [across, down] = DATA.pitch.map((pitch) => pitch * view.scale * devicePixelRatio);
  const top = view.toScreen(0)[1] * devicePixelRatio - down / 2;
  for (let y = firstY; y <= lastY; y++) {
    const first = y * DATA.width;
    const left = view.toScreen(first)[0] * devicePixelRatio - across / 2;
    const startY = Math.floor(top + y * down);
    const line = dots.subarray(first, first + lastX + 1);
    for (let row = Math.max(startY, 0); row < Math.min(startY + Math.ceil(down), height); row++) {
      drawLine(pixels.subarray(row * width, (row + 1) * width), line, firstX, left, across);
    }
  }
  pen.putImageData(image, 0, 0);
}

// Draws a row of dots, from column `firstX` on, into a line of pixels.
function drawLine(pixels, dots, firstX, left, across) {
  const size = Math.ceil(across);
  for (let x = firstX; x < dots.length; x++) {
    const dot = dots[x];
    if (dot === EMPTY_DOT) continue;
    const start = Math.floor(left + x * across);
    for (let at = Math.max(start, 0); at < start + size && at < pixels.length; at++) {
      // Where cells share a pixel, a flag must not hide a wire.
      if (dot !== FLAG_DOT || pixels[at] === WHITE) pixels[at] = DOT_PIXELS[dot];
    }
  }
}

// A gadget's name stands on its outline's upper edge. Close up it fits between two rows of numbers, and only
// then are bends named, or any gadget while a game needs every number.
function drawOutlines() {
  const { scale } = view;
  const [across, down] = [view.width / 2 / scale, view.height / 2 / scale];
  const isInView = ({ shape, centre }) =>
    Math.abs(centre[0] - view.x) < across + shape.radius &&
    Math.abs(centre[1] - view.y) < down + shape.radius;
  const parts = PARTS.filter((part) => part.shape.outline && isInView(part));
  const style = { stroke: OUTLINE_COLOUR, width: Math.min(scale / 10, 1.6) };
  for (const { shape, origin } of parts) stamp(pen, { path: view.placed(shape.outline, origin), ...style });
  const isComfortable = scale >= COMFORTABLE;
  if (scale < SMALLEST_NAMED || (mode.name === "play" && !isComfortable)) return;
  const height = isComfortable ? 13 : 11;
  pen.font = `${height - 2}px system-ui, sans-serif`;
  for (const { shape, origin } of parts.filter(({ shape }) => isComfortable || !shape.isMinor)) {
    const { title, top } = shape;
    const [x, y] = view.toScreen(origin).map((length, axis) => length + top[axis] * scale);
    const width = pen.measureText(title).width + 6;
    label(title, [x - width / 2, y - height / 2, width, height], "#fff", { fill: OUTLINE_COLOUR });
  }
}

// Tags are {cell, words, colour}. One that would cover another is left out until there is room.
function drawTags() {
  const taken = [];
  const gap = mode.isCovering ? Math.max(view.scale, SMALLEST_RING) : view.scale / 2;
  const inView = scene.tags.filter(({ cell }) => view.holds(view.toScreen(cell), 0));
  pen.font = `italic 16px ${SERIF}`;
  for (const { cell, words, colour } of inView.length <= MOST_TAGS ? inView : []) {
    const [x, y] = view.toScreen(cell);
    const width = Math.min(pen.measureText(words).width + 10, view.width);
    const left = Math.min(x + gap, view.width - width);
    const top = Math.max(y - gap - 20, 0);
    if (taken.some(([a, b, c]) => left < a + c && a < left + width && Math.abs(top - b) < 22)) continue;
    taken.push([left, top, width]);
    label(words, [left, top, width, 20], INK, { fill: "#ffffffe6", stroke: colour, width: 1.5 });
  }
}

// Words in a rounded box.
function label(words, [left, top, width, height], colour, style) {
  const path = new Path2D();
  path.roundRect(left, top, width, height, height / 4);
  stamp(pen, { path, ...style });
  Object.assign(pen, { fillStyle: colour, textAlign: "center" });
  pen.fillText(words, left + width / 2, top + 0.77 * height, width);
}
