// Mouse, touch and keys, turned into moves of the view and of the mode.

const DRAG_PIXELS = 6;
const LONG_PRESS_MILLISECONDS = 500;
const ZOOM_STEP = 1.5;
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
// The bits of an event's `buttons`.
const [LEFT, RIGHT, MIDDLE] = [1, 2, 4];

function press(cell) {
  point(cell);
  mode.press(cell);
}

function flag(cell) {
  point(cell);
  mode.flag?.(cell);
}

// Gives the keyboard a cell to start from.
function enterBoard() {
  const first = BOARD.covered[0] ?? cellOf(FIRST_X, FIRST_Y);
  point(mode.entrance ?? (view.cursor < 0 ? first : view.cursor));
}

// Only the left button alone opens a covered cell. The middle button, or two together, can only chord.
function followPointers() {
  const pointers = new Map();
  const under = (event) => view.cellAt(event.offsetX, event.offsetY);
  let [pressed, isChording] = [null, false];
  const cancelPress = () => {
    clearTimeout(pressed?.timer);
    pressed = null;
  };
  const pressLong = () => {
    flag(pressed.cell);
    cancelPress();
  };
  // A second button comes as a move.
  const watchButtons = ({ buttons }) => {
    if (!(buttons & MIDDLE) && buttons !== (LEFT | RIGHT)) return;
    cancelPress();
    pointers.clear();
    isChording = true;
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    cancelPress();
    isChording = false;
    watchButtons(event);
    if (isChording || !(event.buttons & (LEFT | RIGHT))) return;
    if (event.buttons & RIGHT || event.ctrlKey || event.metaKey) return flag(under(event));
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (pointers.size > 1) return;
    pressed = { cell: under(event), x: event.offsetX, y: event.offsetY };
    if (event.pointerType !== "mouse") pressed.timer = setTimeout(pressLong, LONG_PRESS_MILLISECONDS);
  };
  canvas.onpointermove = (event) => {
    watchButtons(event);
    const [before, now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!before) return point(under(event));
    if (pressed && Math.hypot(now[0] - pressed.x, now[1] - pressed.y) < DRAG_PIXELS) return;
    cancelPress();
    const other = [...pointers.values()].find((one) => one !== before);
    pointers.set(event.pointerId, now);
    view.pan((now[0] - before[0]) / pointers.size, (now[1] - before[1]) / pointers.size);
    if (!other) return;
    const span = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    view.zoom(span(now) / span(before), (now[0] + other[0]) / 2, (now[1] + other[1]) / 2);
  };
  const release = (event) => {
    if (isChording) return view.isClose && mode.chord?.(under(event));
    if (!(pressed?.cell >= 0)) return;
    const canAim = event.pointerType === "touch" ? view.scale >= FINGER_SIZED : view.isClose;
    if (canAim || mode.claims?.(pressed.cell)) return press(pressed.cell);
    point(pressed.cell);
    view.zoomToAim(pressed.x, pressed.y);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (event.type === "pointerup") release(event);
    cancelPress();
    isChording = false;
  };
  // The middle button would otherwise start to scroll.
  canvas.onmousedown = (event) => !(event.buttons & MIDDLE);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    view.zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), event.offsetX, event.offsetY);
  };
}

// Moves the cursor one step, or if `leaps` to the next covered cell.
function moveCursor(step, leaps) {
  let cell = view.cursor;
  do [cell] = stepsFrom(cell, [step]);
  while (leaps && cell >= 0 && mode.board.cells[cell] !== COVERED);
  if (view.cursor < 0) enterBoard();
  else if (cell >= 0) point(cell);
  view.bringIn(view.cursor);
}

function pressAtCursor() {
  if (view.cursor < 0) enterBoard();
  else press(view.cursor);
}

function followKeys() {
  canvas.onfocus = () => canvas.matches(":focus-visible") && enterBoard();
  canvas.onkeydown = (event) => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) moveCursor(ARROWS[key], event.shiftKey);
    else if (key === "enter" || key === " ") pressAtCursor();
    else if (key === "f") flag(view.cursor);
    else if (key === "h") mode.hint?.();
    else if (key === "+" || key === "=") view.zoom(ZOOM_STEP);
    else if (key === "-") view.zoom(1 / ZOOM_STEP);
    else if (key === "0") view.fit();
    else return;
    event.preventDefault();
  };
}
