// The page: one board, and the modes in which it can be seen.
//
// A mode has a `name`, a `board` and `rings`. It gives `value(signal)`, `mineAt(cell)`, `face(cell)`,
// `standsOut(cell)` and `status()`, and acts on `press(cell)`. It may also have `enter`, `leave`, `flag`,
// `chord`, `hint`, `toggle`, `bet`, `bets`, `claims`, `isCovering`, `isFresh`, `entrance` and `caveat`.

const FACE_WORDS = {
  [BLANK]: "open, shows nothing",
  [FLAG]: "flag",
  [COVERED]: "covered",
  [SAFE]: "safe",
  [MINE]: "mine",
  [FATAL]: "mine",
  [MARKED]: "flagged",
  [WRONG]: "wrongly flagged",
};

function describe(cell) {
  const face = mode.face(cell);
  if (face === HIDDEN) return ["covered"];
  const facts = [FACE_WORDS[face] ?? `open, ${DATA.clues[face]}`];
  if (kindOf(cell).wedge.length) facts.push("coloured");
  if (face < BLANK) facts.push(`counts the ${counted(around(cell, "sees").length, "tinted cell")}`);
  if (BOARD.cells[cell] !== COVERED) return facts;
  const literal = LITERALS[cell];
  if (literal >= 0) facts.push(`signal ${wireOf(literal).name}${primeOf(literal)}`);
  const part = PARTS.find(({ cells, shape }) => cells.includes(cell, shape.ports));
  if (PARTS.length) facts.push(part?.shape.title ?? "wire");
  if (PEEKS.has(cell)) facts.push(`if safe, shows ${PEEKS.get(cell)}`);
  return facts;
}

function point(cell) {
  view.cursor = cell;
  byId("cell").textContent = cell < 0 ? "" : `${address(cell)}: ${describe(cell).join(" · ")}`;
  redraw();
}

function find(cell) {
  canvas.focus({ preventScroll: true });
  point(cell);
  view.bringIn(cell);
}

// Shows the mode's present state. A `notice`, of words and a mood, stands in for its status.
function refresh(notice) {
  scene = { rings: mode.rings, formula: DATA.formula && showFormula(DATA.formula) };
  scene.tags = mode.name === "unfold" ? mode.rings : showSignals();
  if (DATA.circuit) showCircuit(DATA.circuit);
  if (DATA.cases) showCase(mode.layout?.mines);
  const status = mode.status();
  const [words, mood = ""] = notice ?? status;
  Object.assign(byId("status"), { textContent: words, className: mood });
  byId("caveat").textContent = sentences(DEALER.caveat, mode.caveat);
  point(view.cursor);
}

function switchTo(next) {
  if (next !== mode) mode?.leave?.();
  mode = next;
  for (const part of all("[data-mode]")) part.hidden = !part.dataset.mode.includes(mode.name);
  for (const button of all("#modes button")) button.ariaPressed = button.id === mode.name;
  mode.enter?.();
  refresh();
}

// Scrolls the side panel to an element whose top is not well inside it.
function bringInView(part) {
  const [own, panel] = [part, part.parentElement].map((one) => one.getBoundingClientRect());
  if (own.top < panel.top || own.top > panel.bottom - Math.min(own.height, 300)) part.scrollIntoView();
}

// What a reload keeps: `parts` have `saved()` and `restore(saved)`. It is stored for this tab alone, and only
// the same page with the same seed reads it. The page's packed data ends in its checksum.
function remember(parts) {
  const checksum = byId("data").textContent.slice(-12);
  const key = `minesmith ${checksum} ${location.pathname}${location.hash}`;
  const store = () =>
    withStorage((storage) => storage.setItem(key, JSON.stringify(parts.map((part) => part.saved()))));
  addEventListener("pagehide", store);
  // A phone may drop a hidden page without another word.
  document.addEventListener("visibilitychange", store);
  const stored = withStorage((storage) => JSON.parse(storage.getItem(key)));
  stored?.forEach((saved, index) => saved !== null && parts[index].restore(saved));
}

// A browser may refuse storage, or have too little. The page then works without it.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch (error) {
    if (error instanceof DOMException) return null;
    throw error;
  }
}

const view = new View();
const exploring = new Exploring();
const modes = { explore: exploring };
if (!DATA.cases) modes.play = new Playing();
if (DATA.unfolding) modes.unfold = new Unfolding(DATA.unfolding);
let mode = modes[DATA.mode];

const settings = {
  saved: () => [mode.name, randomState, byId("outlined").checked],
  restore([name, state, isOutlined]) {
    mode = modes[name];
    randomState = state;
    byId("outlined").checked = isOutlined;
  },
};
remember([...Object.values(modes), view, new Quiz(), settings]);
for (const button of all("#modes button")) {
  button.onclick = () => {
    switchTo(modes[button.id]);
    bringInView(byId("try"));
  };
}
byId("hint").onclick = () => mode.hint();
byId("zoom-in").onclick = () => view.zoom(ZOOM_STEP);
byId("zoom-out").onclick = () => view.zoom(1 / ZOOM_STEP);
byId("fit").onclick = () => view.fit();
byId("outlined").onchange = redraw;
followPointers();
followKeys();
showKey();
switchTo(mode);
document.body.classList.add("ready");
