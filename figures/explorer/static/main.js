// The page: one board, and the modes in which it can be seen.
//
// A mode has a `name`, and gives `value(signal)`, `face(place)`, `strong(place)` and `status()`. It acts on
// `press(cell)`. It may also have `enter`, `flag`, `toggle`, `bet`, `claims`, `bets`, `rings`, `tags`, `cover`
// and `caveat`.

const FACE_WORDS = {
  [PLAIN]: "covered",
  [SAFE]: "safe",
  [MINE]: "mine",
  [FATAL]: "mine",
  [MARKED]: "flagged",
  [WRONG]: "wrongly flagged",
};

class Explorer {
  constructor(data, board, dealer, formula, schematic) {
    Object.assign(this, {
      data,
      board,
      dealer,
      formula,
      schematic,
      view: new View(byId("board"), board, data.theme),
    });
    for (const signal of data.signals)
      signal.colour = data.theme.wires[board.hues[board.literalAt(signal.cell) >> 1]]?.[0] ?? "#999999";
    this.inputs = new Map(
      data.signals.filter(({ role }) => role !== "output" && role !== "target").map((one) => [one.name, one]),
    );
    this.list = new SignalList(data, board, {
      find: ({ cell }) => this.find(cell),
      toggle: (signal) => this.mode.toggle(signal),
      bet: (signal, value) => this.mode.bet(signal, value),
    });
    showKey(board, data);
    followPointers(this.view, this);
    followKeys(this.view, this);
    byId("zoom-in").onclick = () => this.view.zoom(1.5);
    byId("zoom-out").onclick = () => this.view.zoom(1 / 1.5);
    byId("fit").onclick = () => this.view.fit(board.view);
    this.view.fit(board.view);
    this.view.fit(data.window);
  }

  offer(modes) {
    this.modes = modes;
    for (const button of byId("modes").children) {
      const mode = modes.find(({ name }) => name === button.id);
      Object.assign(button, { hidden: !mode || modes.length === 1, onclick: () => this.switchTo(mode) });
    }
    this.switchTo(modes.find(({ name }) => name === this.data.mode));
  }

  switchTo(mode) {
    this.mode = mode;
    for (const other of this.modes) {
      byId(other.name).ariaPressed = other === mode;
      byId(`${other.name}-controls`).hidden = other !== mode;
    }
    byId("flagging").hidden = !mode.flag;
    byId("signals").hidden = mode.name === "unfold";
    mode.enter?.();
    this.refresh();
  }

  find(cell) {
    this.point(cell);
    this.view.bringIn(cell);
    this.view.canvas.focus();
  }

  point(cell) {
    this.view.cursor = cell;
    byId("cell").textContent = cell < 0 ? "" : this.describe(cell);
    this.view.redraw();
  }

  // Whether a press on a cell needs no careful aim.
  claims(cell) {
    return Boolean(this.mode.claims?.(cell));
  }

  press(cell) {
    this.point(cell);
    if (cell >= 0) this.mode.press(cell);
  }

  flag(cell) {
    this.mode.flag?.(cell);
  }

  describe(cell) {
    const { board } = this;
    const place = board.placeOf[cell];
    const where = board
      .position(cell)
      .map((length, axis) => length - this.data.shift[axis])
      .join(",");
    if (this.view.hides(cell)) return `${where}: covered`;
    if (place < 0) return `${where}: ${board.cells[cell] === FLAG ? "flag" : `open, ${board.cells[cell]}`}`;
    const face = this.mode.face(place);
    const facts = [FACE_WORDS[face] ?? `open, ${face - OPENED}`];
    if (board.literals[place] >= 0) {
      const { full, prime } = board.name(board.literals[place]);
      facts.push(`signal ${full}${prime}`);
    }
    if (board.parts.length) facts.push(`gadget ${board.parts[board.partOf[place]]?.shape.name ?? "wire"}`);
    if (board.peeks.has(cell)) facts.push(`peek cell, shows ${board.peeks.get(cell)}`);
    return `${where}: ${facts.join(" · ")}`;
  }

  // Shows the mode's present state. A `notice` stands in for its status.
  refresh(notice) {
    const { mode, view } = this;
    const valueOf = (name) => (this.inputs.has(name) ? mode.value(this.inputs.get(name)) : UNKNOWN);
    this.formula?.follow(valueOf);
    this.schematic?.follow(valueOf);
    const [words, mood] = notice ? [notice, "bad"] : mode.status();
    Object.assign(byId("status"), { textContent: words, className: mood });
    byId("caveat").textContent = [this.dealer.caveat, mode.caveat].filter(Boolean).join(" ");
    const tags = this.list.show(mode);
    Object.assign(view, { tags: mode.tags ?? tags, rings: mode.rings ?? [], cover: mode.cover ?? null });
    view.paint(mode);
    this.point(view.cursor);
  }
}

async function start() {
  const data = JSON.parse(byId("data").textContent);
  const seed = new URLSearchParams(location.hash.slice(1)).get("seed");
  const chance = randomNumbers(seed === null ? null : Number(seed));
  const board = await Board.load(data);
  const dealer = await (data.netlist
    ? NetlistDealer.load(board, data.netlist, chance)
    : PathDealer.load(board, data.paths, chance));
  const formula = data.formula && new Formula(data.formula, await unpack(data.formula.gates));
  const schematic = data.schematic && new Schematic(data.schematic, await unpack(data.schematic.gates));
  const page = new Explorer(data, board, dealer, formula, schematic);
  const given = data.layout && dealer.adopted(await unpack(data.layout, Uint8Array));
  // Where the page opens on a game, Explore must not give its mines away.
  const modes = [new Exploring(page, data.mode === "explore" ? given : null)];
  if (data.playable) modes.push(new Playing(page, given));
  if (data.unfolding) modes.push(new Unfolding(page, await unpack(data.unfolding.order, Uint16Array)));
  page.offer(modes);
  document.body.classList.add("ready");
}

await start();
