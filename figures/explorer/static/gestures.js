// Mouse, touch and keys, turned into moves of the view and calls of `actions`: point, press, flag, chord,
// hint, claims and enterBoard.

const DRAG_PIXELS = 6;
const LONG_PRESS_MILLISECONDS = 500;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// The bits of an event's `buttons`.
const [LEFT, RIGHT, MIDDLE] = [1, 2, 4];

// Only the left button alone opens a covered cell. The middle button, or two together, can only chord.
function followPointers(view, actions) {
  const { canvas } = view;
  const pointers = new Map();
  const under = (event) => view.board.cellAt(...view.toBoard(event.offsetX, event.offsetY));
  let [press, isChording] = [null, false];
  const cancelPress = () => {
    clearTimeout(press?.timer);
    press = null;
  };
  const flag = (cell) => {
    cancelPress();
    actions.flag(cell);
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
    press = { cell: under(event), x: event.offsetX, y: event.offsetY };
    if (event.pointerType !== "mouse") press.timer = setTimeout(flag, LONG_PRESS_MILLISECONDS, press.cell);
  };
  canvas.onpointermove = (event) => {
    watchButtons(event);
    const [before, now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!before) return actions.point(under(event));
    if (press && Math.hypot(now[0] - press.x, now[1] - press.y) < DRAG_PIXELS) return;
    cancelPress();
    const other = [...pointers.values()].find((point) => point !== before);
    pointers.set(event.pointerId, now);
    view.pan((now[0] - before[0]) / pointers.size, (now[1] - before[1]) / pointers.size);
    if (!other) return;
    const span = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
    view.zoom(span(now) / span(before), (now[0] + other[0]) / 2, (now[1] + other[1]) / 2);
  };
  const release = (event) => {
    if (isChording) return view.canAim(false) && actions.chord(under(event));
    if (!(press?.cell >= 0)) return;
    if (view.canAim(event.pointerType === "touch") || actions.claims(press.cell))
      return actions.press(press.cell);
    actions.point(press.cell);
    view.zoomToAim(press.x, press.y);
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
  const wheel = (event) => {
    event.preventDefault();
    view.zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), event.offsetX, event.offsetY);
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function followKeys(view, actions) {
  const { canvas } = view;
  const move = ([dx, dy], leap) => {
    const { board } = view;
    let [x, y] = board.position(view.cursor);
    while (board.holds((x += dx), (y += dy))) {
      if (!leap || board.cells[y * board.width + x] === COVERED) return y * board.width + x;
    }
    return view.cursor;
  };
  canvas.onfocus = () => canvas.matches(":focus-visible") && actions.enterBoard();
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      if (view.cursor < 0) actions.enterBoard();
      else actions.point(move(ARROWS[event.key], event.shiftKey));
      view.bringIn(view.cursor);
    } else if (event.key === "Enter" || event.key === " ") actions.press(view.cursor);
    else if (event.key.toLowerCase() === "f") actions.flag(view.cursor);
    else if (event.key.toLowerCase() === "h") actions.hint();
    else if (event.key === "+" || event.key === "=") view.zoom(1.5);
    else if (event.key === "-") view.zoom(1 / 1.5);
    else if (event.key === "0") view.fit(view.board.view);
    else return;
    event.preventDefault();
  };
}
