// The page: one board, and the modes in which it can be seen.
//
// A mode has a `name` and a `board`, and gives `value(signal)`, `mineAt(cell)`, `face(place)`, `strong(place)`,
// `status()` and `saved()`. It acts on `press(cell)` and `restore(saved)`. It may also have `enter`, `leave`,
// `flag`, `chord`, `hint`, `toggle`, `bet`, `placeToBet`, `claims`, `showControls`, `bets`, `rings`, `tags`,
// `cover`, `entrance` and `caveat`.

const FACE_WORDS = {
  [PLAIN]: "covered",
  [SAFE]: "safe",
  [MINE]: "mine",
  [FATAL]: "mine",
  [MARKED]: "flagged",
  [WRONG]: "wrongly flagged",
};

class Explorer {
  // `loaded` has the board, dealer, random, formula and schematic.
  constructor(data, loaded) {
    const { board } = loaded;
    Object.assign(this, loaded, { data, view: new View(byId("board"), board, data.theme) });
    for (const signal of data.signals)
      signal.colour = data.theme.wires[board.hues[board.literalAt(signal.cell) >> 1]]?.[0] ?? "#999999";
    this.list = new SignalList(data, board, {
      find: ({ cell }) => this.find(cell),
      toggle: (signal) => this.mode.toggle(signal),
      bet: (signal, value) => this.mode.bet(signal, value),
    });
    showKey(board, data);
    followPointers(this.view, this);
    followKeys(this.view, this);
    byId("hint").onclick = () => this.hint();
    byId("zoom-in").onclick = () => this.view.zoom(1.5);
    byId("zoom-out").onclick = () => this.view.zoom(1 / 1.5);
    byId("fit").onclick = () => this.view.fit(board.view);
    byId("outlining").hidden = !data.construction;
    byId("outlined").onchange = () => this.refresh();
    this.view.fit(board.view);
    this.view.fit(data.window);
  }

  offer(modes) {
    this.modes = modes;
    for (const button of byId("modes").children) {
      const mode = this.modeNamed(button.id);
      button.hidden = !mode || modes.length === 1;
      button.onclick = () => {
        this.switchTo(mode);
        bringInView(byId("try"));
      };
    }
  }

  modeNamed(wanted) {
    return this.modes.find(({ name }) => name === wanted);
  }

  saved() {
    const { mode, view, random } = this;
    return { mode: mode.name, view: view.saved(), random: random.state, outlined: view.outlined };
  }

  restore({ mode, view, random, outlined }) {
    Object.assign(this.view, view);
    this.random.state = random;
    byId("outlined").checked = outlined;
    this.switchTo(this.modeNamed(mode));
  }

  switchTo(mode) {
    if (mode !== this.mode) this.mode?.leave?.();
    this.mode = mode;
    for (const other of this.modes) {
      byId(other.name).ariaPressed = other === mode;
      byId(`${other.name}-controls`).hidden = other !== mode;
    }
    byId("flagging").hidden = byId("hint").hidden = !mode.flag;
    byId("signals").hidden = mode.name === "unfold";
    mode.enter?.();
    this.refresh();
  }

  find(cell) {
    this.view.canvas.focus({ preventScroll: true });
    this.point(cell);
    this.view.bringIn(cell);
  }

  // Gives the keyboard a cell to start from.
  enterBoard() {
    const { board, entrance } = this.mode;
    const first = board.covered[0] ?? board.view[1] * board.width + board.view[0];
    this.point(entrance ?? (this.view.cursor < 0 ? first : this.view.cursor));
  }

  point(cell) {
    const { view } = this;
    view.cursor = cell;
    view.counted = this.clueAt(cell) >= 0 ? this.board.rule.sees(cell) : [];
    byId("cell").textContent =
      cell < 0 ? "" : `${this.board.address(cell)}: ${this.describe(cell).join(" · ")}`;
    view.redraw();
  }

  // The code of the clue that a cell shows on the screen, or a negative number.
  clueAt(cell) {
    const { board } = this.mode;
    if (cell < 0 || this.view.hides(cell)) return -1;
    return board.cells[cell] === COVERED ? this.mode.face(board.placeOf[cell]) - OPENED : board.clueAt(cell);
  }

  // Whether a press on a cell needs no careful aim.
  claims(cell) {
    return Boolean(this.mode.claims?.(cell));
  }

  press(cell) {
    if (cell < 0) this.enterBoard();
    else this.point(cell);
    if (cell >= 0 || this.mode.entrance !== undefined) this.mode.press(this.view.cursor);
  }

  flag(cell) {
    this.point(cell);
    this.mode.flag?.(cell);
  }

  chord(cell) {
    this.mode.chord?.(cell);
  }

  hint() {
    this.mode.hint?.();
  }

  describe(cell) {
    const { board } = this.mode;
    if (this.view.hides(cell)) return ["covered"];
    const [place, code] = [board.placeOf[cell], this.clueAt(cell)];
    const facts = [];
    if (code >= 0) facts.push(`open, ${board.rule.texts[code]}`);
    else if (place >= 0) facts.push(FACE_WORDS[this.mode.face(place)]);
    else facts.push(board.cells[cell] === FLAG ? "flag" : "open, shows nothing");
    if (board.rule.kindOf(cell).shade) facts.push("coloured");
    if (code >= 0) facts.push(`counts the ${counted(this.view.counted.length, "tinted cell")}`);
    if (place < 0) return facts;
    if (board.literals[place] >= 0) {
      const { full, prime } = board.name(board.literals[place]);
      facts.push(`signal ${full}${prime}`);
    }
    if (board.parts.length) facts.push(board.parts[board.partOf[place]]?.shape.title ?? "wire");
    if (board.peeks.has(cell)) facts.push(`if safe, shows ${board.peeks.get(cell)}`);
    return facts;
  }

  // Shows the mode's present state. A `notice`, of words and a mood, stands in for its status.
  refresh(notice) {
    const { mode, view } = this;
    const reading = new Reading(this.board, this.data.signals, mode);
    this.formula?.follow(reading);
    this.schematic?.follow(reading);
    this.states?.follow(mode.layout);
    mode.showControls?.();
    const [words, mood] = notice ?? mode.status();
    Object.assign(byId("status"), { textContent: words, className: mood });
    byId("caveat").textContent = [this.dealer.caveat, mode.caveat].filter(Boolean).join(" ");
    const tags = this.list.show(mode);
    Object.assign(view, { tags: mode.tags ?? tags, rings: mode.rings ?? [], cover: mode.cover ?? null });
    Object.assign(view, { outlined: byId("outlined").checked, isPlaying: mode.name === "play" });
    view.paint(mode);
    this.point(view.cursor);
  }
}

async function load(data) {
  const seed = new URLSearchParams(location.hash.slice(1)).get("seed");
  const random = new Random(seed === null ? null : Number(seed));
  const board = await Board.load(data);
  const { netlist, position, formula, schematic } = data;
  if (position?.known) position.known = await unpack(position.known, Uint8Array);
  return {
    board,
    random,
    dealer: netlist
      ? await NetlistDealer.load(board, netlist, random)
      : new PositionDealer(board, position, random),
    formula: formula && new Formula(formula, await unpack(formula.gates)),
    schematic: schematic && new Schematic(schematic, await unpack(schematic.gates)),
  };
}

async function loadHidden({ mines, clues }) {
  return { mines: await unpack(mines, Uint8Array), clues: clues && (await unpack(clues, Uint8Array)) };
}

async function start(data) {
  const page = new Explorer(data, await load(data));
  const exploring = new Exploring(page);
  const show = (wires) => exploring.show(wires);
  const modes = [exploring];
  if (data.playable) modes.push(new Playing(page, data.hidden && (await loadHidden(data.hidden))));
  else page.states = new StateTable(page, show);
  if (data.unfolding) modes.push(new Unfolding(page, await unpack(data.unfolding.order, Uint16Array)));
  page.offer(modes);
  const parts = Object.fromEntries(modes.map((mode) => [mode.name, mode]));
  if (data.quiz) parts.quiz = new Quiz(data.quiz, show);
  if (!new Memory(data.fingerprint, { ...parts, page }).recall()) page.switchTo(page.modeNamed(data.mode));
  document.body.classList.add("ready");
}

await start(DATA);
