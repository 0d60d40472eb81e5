// The side panel, and the two modes: exploring layouts, and playing against a hidden one.

const byId = (id) => document.getElementById(id);
const HEADINGS = { input: "Inputs", output: "Outputs", port: "Ports" };

// Names only ever enter the page as text.
function element(parent, tag, words, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: words }, properties));
}

class Explorer {
  constructor(data, board, dealer) {
    Object.assign(this, { data, board, dealer, signals: data.signals, game: null, played: 0, won: 0 });
    this.view = new View(byId("board"), board, data.theme);
    this.layout = dealer.first();
    this.listSignals();
    for (const { name, cell, role } of this.signals) {
      const wanted = role !== "output" && Object.hasOwn(data.values, name);
      if (wanted && this.value(cell) !== data.values[name]) this.toggle(cell);
    }
    followPointers(this.view, this);
    followKeys(this.view, this);
    this.wireButtons();
    this.view.fit(board.view);
    this.view.fit(data.window);
    this.refresh();
  }

  wireButtons() {
    const flagging = byId("flagging");
    const actions = {
      explore: () => this.explore(this.layout),
      shuffle: () => this.explore(this.dealer.random() ?? this.layout),
      play: () => this.game ?? this.deal(),
      deal: () => this.deal(),
      flagging: () => (flagging.ariaPressed = flagging.ariaPressed !== "true"),
      "zoom-in": () => this.view.zoom(1.5),
      "zoom-out": () => this.view.zoom(1 / 1.5),
      fit: () => this.view.fit(this.board.view),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    // A gadget's rim counts wires that the picture leaves out, so it is no board to play on.
    byId("play").parentElement.hidden = Boolean(this.dealer.onlyListed);
  }

  listSignals() {
    let role = null;
    for (const signal of this.signals) {
      if (signal.role !== role) element(byId("signals"), "h2", HEADINGS[(role = signal.role)]);
      const { name, cell } = signal;
      const row = element(byId("signals"), "div", "", { className: "signal" });
      signal.colour =
        this.data.theme.wires[this.board.hues[this.board.literalAt(cell) >> 1]]?.[0] ?? "#999999";
      signal.free = role !== "output" && this.board.cells[cell] === COVERED;
      const label = element(row, "button", name, {
        className: "name",
        title: name,
        ariaLabel: `Find ${name}`,
      });
      label.style.borderColor = signal.colour;
      label.onclick = () => this.find(cell);
      const bet = (value) => ({
        className: "bet",
        ariaLabel: `Bet ${name} = ${value}`,
        onclick: () => this.bet(cell, value),
      });
      signal.bets = [0, 1].map((value) => element(row, "button", `bet ${value}`, bet(value)));
      signal.toggle = element(row, "button", "", {
        role: "switch",
        ariaLabel: name,
        onclick: () => this.toggle(cell),
      });
      signal.output = element(row, "output", "", { ariaLabel: `Value of ${name}`, ariaLive: "off" });
    }
  }

  find(cell) {
    this.point(cell);
    this.view.bringIn(cell);
    this.view.canvas.focus();
  }

  // 0, 1 or UNKNOWN: whether a cell is a mine, as far as the reader may know.
  value(cell) {
    const { game } = this;
    if (game) return this.board.isMine(cell, game.over ? game.mines : game.logic.known);
    return this.layout ? this.board.isMine(cell, this.layout.mines) : UNKNOWN;
  }

  explore(layout, notice) {
    Object.assign(this, { layout, game: null });
    this.refresh(notice);
  }

  toggle(cell) {
    const others = this.signals
      .filter((signal) => signal.free && signal.cell !== cell)
      .map((signal) => signal.cell);
    const layout = this.layout && this.dealer.toggled(this.layout, cell, others);
    this.explore(layout ?? this.layout, layout ? undefined : "No layout gives that signal its other value.");
  }

  deal() {
    const layout = this.dealer.random();
    if (!layout)
      return this.refresh(`No layout ${this.dealer.complete ? "exists" : "was found"}, so there is no game.`);
    this.game = new Game(this.board, layout.mines);
    this.refresh();
  }

  // Opens a cell that is safe just when a signal has this value: a peek cell, if the board names one.
  bet(cell, value) {
    const { board } = this;
    const literal = board.literalAt(cell) ^ value;
    const named = (this.data.bets ?? []).find((one) => board.literalAt(one) === literal);
    const place = named === undefined ? board.literals.indexOf(literal) : board.placeOf[named];
    if (literal >= 0 && place >= 0) this.open(place);
  }

  open(place) {
    const { game } = this;
    if (game.over) return;
    game.open(place, byId("assist").checked);
    this.played += game.over;
    this.won += game.left === 0;
    this.refresh();
  }

  point(cell) {
    this.view.cursor = cell;
    byId("cell").textContent = cell < 0 ? "" : this.describe(cell);
    this.view.redraw();
  }

  press(cell) {
    this.point(cell);
    const place = this.board.placeOf[cell] ?? -1;
    if (place < 0) return;
    // From afar, a tap cannot be aimed.
    if (this.view.scale < CLOSE) return this.view.bringIn(cell);
    if (this.game) return byId("flagging").ariaPressed === "true" ? this.flag(cell) : this.open(place);
    const node = this.board.literals[place] >> 1;
    const input = this.signals.find(
      (signal) => signal.free && this.board.literalAt(signal.cell) >> 1 === node,
    );
    if (input && node >= 0) this.toggle(input.cell);
  }

  flag(cell) {
    if (!this.game || !(this.board.placeOf[cell] >= 0)) return;
    this.game.flag(this.board.placeOf[cell]);
    this.refresh();
  }

  face(place) {
    const { game } = this;
    if (!game) return this.layout?.mines[place] ? MINE : PLAIN;
    if (game.logic.shown[place] >= 0) return OPENED + game.logic.shown[place];
    if (place === game.fatal) return FATAL;
    if (game.fatal >= 0) return game.mines[place] ? MINE : PLAIN;
    return game.over || game.flagged[place] || game.logic.known[place] === 1 ? MARKED : PLAIN;
  }

  // From afar, wires that carry 1 stand out; in a game, cells that are still in doubt.
  strong(place) {
    if (this.game) return this.game.logic.known[place] === UNKNOWN;
    const literal = this.board.literals[place];
    const primed = literal >= 0 && this.board.names[literal >> 1][3] !== (literal & 1);
    return !this.layout || Boolean(this.layout.mines[place]) !== primed;
  }

  describe(cell) {
    const { board } = this;
    const place = board.placeOf[cell];
    const where = board
      .position(cell)
      .map((length, axis) => length - this.data.shift[axis])
      .join(",");
    if (place < 0) return `${where}: ${board.cells[cell] === FLAG ? "flag" : `open, ${board.cells[cell]}`}`;
    const face = this.face(place);
    const hidden = this.game || !this.layout ? "covered" : "safe";
    const facts = [[hidden, "mine", "flagged", "mine"][face] ?? `open, ${face - OPENED}`];
    if (board.literals[place] >= 0) {
      const { full, prime } = board.name(board.literals[place]);
      facts.push(`signal ${full}${prime}`);
    }
    if (board.parts.length) facts.push(`gadget ${board.parts[board.partOf[place]]?.shape.name ?? "wire"}`);
    if (board.peeks.has(cell)) facts.push(`peek cell, shows ${board.peeks.get(cell)}`);
    return `${where}: ${facts.join(" · ")}`;
  }

  status() {
    const { game, layout } = this;
    if (game?.fatal >= 0) return ["That was a mine. You lost.", "lost"];
    if (game?.over) return ["You won: every safe cell is open.", "won"];
    if (game) {
      // With no counter, the number of safe cells would give the total away.
      const left = this.dealer.mines === null ? "" : `: ${game.left.toLocaleString("en")} to go`;
      const bets = this.signals.length ? " A bet opens a cell that is safe only if you are right." : "";
      return [`Open every safe cell${left}.${bets}`, ""];
    }
    if (!layout)
      return [this.dealer.complete ? "This board has no layout." : "No layout was found in time.", "lost"];
    if (layout.clashes.length)
      return ["No layout has these inputs: the ringed gadgets cannot be satisfied.", "lost"];
    return [
      this.signals.some((signal) => signal.free)
        ? "Toggle a signal, and watch the mines move."
        : "One layout of the board.",
      "",
    ];
  }

  refresh(notice) {
    const { game, view } = this;
    const [words, mood] = notice ? [notice, "lost"] : this.status();
    Object.assign(byId("status"), { textContent: words, className: mood });
    Object.assign(byId("caveat"), { textContent: this.dealer.caveat ?? "", hidden: !this.dealer.caveat });
    byId("score").textContent = `Won ${this.won} of ${this.played}.`;
    byId("explore").ariaPressed = byId("playing").hidden = !game;
    byId("play").ariaPressed = byId("exploring").hidden = Boolean(game);
    const clashes = game ? [] : (this.layout?.clashes ?? []);
    view.alarms = clashes.map(({ places }) => this.board.covered[places[places.length >> 1]]);
    view.tags = this.signals.map((signal) => this.showSignal(signal, clashes.length > 0));
    view.paint(this.face.bind(this), this.strong.bind(this));
    this.point(view.cursor);
  }

  showSignal({ name, cell, colour, free, role, bets, toggle, output }, clashing) {
    const value = clashing && role === "output" ? UNKNOWN : this.value(cell);
    const words = value === UNKNOWN ? "?" : String(value);
    Object.assign(toggle, {
      textContent: words,
      ariaChecked: value === 1,
      hidden: !free || Boolean(this.game),
    });
    Object.assign(output, { textContent: words, hidden: !toggle.hidden });
    for (const bet of bets) Object.assign(bet, { hidden: !this.game, disabled: value !== UNKNOWN });
    return { cell, colour, words: `${name} = ${words}` };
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
  new Explorer(data, board, dealer);
  document.body.classList.add("ready");
}

await start();
