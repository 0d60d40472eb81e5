// The mode that shows one layout, and lets the reader change its signals. It knows nothing of any game.

class Exploring {
  name = "explore";
  board = BOARD;
  free = DATA.signals.filter(({ free }) => free);

  constructor() {
    // Any layout of an ordinary game gives away its forced cells, so none is shown unasked.
    this.layout = DATA.isOrdinary ? null : DEALER.first();
    const asked = this.free.filter(({ asked }) => asked !== null);
    asked.forEach((signal, index) => {
      if (this.mineAt(signal.cell) !== signal.asked) this.change(signal, asked.slice(0, index));
    });
    if (DATA.construction === "np") byId("shuffle").textContent = "Show a solution";
    if (DATA.isOrdinary) byId("shuffle").textContent = "Show a layout";
    byId("shuffle").onclick = () => this.shuffle();
  }

  saved() {
    const { layout } = this;
    return layout && (layout.wires ? { wires: layout.wires } : { mines: BOARD.underCovers(layout.mines) });
  }

  restore({ wires, mines }) {
    this.layout = wires ? DEALER.layout(wires) : { mines: BOARD.spread(mines, BOARD.given.slice()) };
  }

  // A layout that was asked for is covered again when the reader goes back to the game.
  leave() {
    if (DATA.isOrdinary) this.layout = null;
  }

  get clashes() {
    return this.layout?.clashes ?? [];
  }

  get rings() {
    return this.clashes.map(({ origin }) => ({ cell: origin, colour: ALARM, radius: 2.6 }));
  }

  mineAt(cell) {
    return this.layout?.mines[cell] ?? UNKNOWN;
  }

  value({ cell, constant, literal }) {
    // A tied output is what the inputs make it, whatever the board asks of it.
    if (literal !== null && (cell < 0 || this.clashes.length)) return scene.formula[literal];
    return constant ?? this.mineAt(cell);
  }

  change(signal, kept) {
    const others = kept.filter((other) => other !== signal).map(({ cell }) => cell);
    const layout = this.layout && DEALER.toggled(this.layout, signal, others);
    this.layout = layout ?? this.layout;
    return Boolean(layout);
  }

  toggle(signal) {
    const lack = `No layout was found that gives ${signal.label} its other value.`;
    refresh(this.change(signal, this.free) ? null : [lack, "bad"]);
  }

  show(layout) {
    this.layout = layout;
    switchTo(this);
  }

  shuffle() {
    const layout = DEALER.draw();
    if (layout) this.show(layout);
    else refresh([DATA.complete ? "There is none: this board has no layout." : "None was found.", "bad"]);
  }

  press(cell) {
    const wire = wireOf(LITERALS[cell]);
    const signal = wire && this.free.find((one) => wireOf(LITERALS[one.cell]) === wire);
    if (signal) this.toggle(signal);
  }

  face(cell) {
    if (BOARD.cells[cell] !== COVERED || !this.layout) return BOARD.cells[cell];
    return this.layout.mines[cell] ? MINE : SAFE;
  }

  // From afar, wires that carry 1 stand out.
  standsOut(cell) {
    const isPrimed = LITERALS[cell] >= 0 && primeOf(LITERALS[cell]) !== "";
    return !this.layout || Boolean(this.layout.mines[cell]) !== isPrimed;
  }

  status() {
    if (!this.layout && DATA.isOrdinary)
      return ["“Show a layout” puts down mines that fit every number. That may give away part of your game."];
    if (!this.layout)
      return [DATA.complete ? "This board has no layout." : "No layout was found in time.", "bad"];
    if (this.clashes.length) {
      const gadgets = this.clashes.length > 1 ? "gadgets" : "gadget";
      return [`${this.failure()} No mines fit the ringed ${gadgets}. Try other values.`, "bad"];
    }
    if (DATA.formula?.goals.length)
      return ["Satisfied. These inputs give a layout: its mines fit every number.", "good"];
    if (!this.free.length) return ["One layout that fits the numbers."];
    const target = DATA.signals.find(({ role }) => role === "target");
    if (target) return this.onTarget(target.label, this.value(target));
    const outputs = DATA.signals.filter(({ role }) => role === "output");
    const values = outputs.map((signal) => `${signal.label} = ${this.value(signal)}`);
    const now = values.length ? `Now ${listed(values, 4)}. ` : "";
    return [`${now}This is one layout. Click a wire or its switch, and watch the mines move.`];
  }

  // A sentence on the clauses or outputs that lack their required values.
  failure() {
    const clauses = all("#formula .bad:not(:only-child)").map((one) => one.textContent);
    if (clauses.length === 1) return `Not satisfied. The clause ${clauses[0]} fails.`;
    if (clauses.length) return `Not satisfied. The clauses ${listed(clauses, 2)} fail.`;
    const failed =
      DATA.formula?.goals.filter(([, literal, value]) => scene.formula[literal] === 1 - value) ?? [];
    const wrong = failed.map(([label, , value]) => `${label} must be ${value}, but is ${1 - value}`);
    return wrong.length ? `Not satisfied. The output ${listed(wrong, 2)}.` : "No layout has these values.";
  }

  onTarget(label, value) {
    const [now, cells] = [`Now ${label} = ${value}`, `the cells of ${label}`];
    if (value)
      return [`${now}, and these mines fit every number. So ${cells} cannot be proved safe.`, "good"];
    return [`${now}: this layout has no mine on ${cells}. Can you set the inputs so that it has?`];
  }
}
