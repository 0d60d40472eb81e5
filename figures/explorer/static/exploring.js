// The mode that shows one layout, and lets the reader change its signals.

class Exploring {
  constructor(page, given) {
    const { board, data, dealer, formula } = page;
    Object.assign(this, { page, board, data, dealer, formula, name: "explore" });
    this.layout = given ?? (data.puzzle ? dealer.failing() : dealer.first());
    const asked = data.signals.filter(({ name, free }) => free && Object.hasOwn(data.values, name));
    asked.forEach((signal, index) => {
      if (this.value(signal) !== data.values[signal.name]) this.change(signal, asked.slice(0, index));
    });
    if (data.puzzle) byId("shuffle").textContent = "Show a solution";
    byId("shuffle").onclick = () => this.shuffle();
  }

  get clashes() {
    return this.layout?.clashes ?? [];
  }

  get rings() {
    const middle = ({ places, shape }) => this.board.covered[places[shape.covered.length >> 1]];
    return this.clashes.map((part) => ({ cell: middle(part), colour: ALARM, radius: 2.6 }));
  }

  value({ name, cell, role }) {
    if (!this.layout) return UNKNOWN;
    // The cell of a tied output shows what it must be, and not what it is.
    if (role === "output" && this.clashes.length) return this.formula?.valueOf(name) ?? UNKNOWN;
    return this.board.isMine(cell, this.layout.mines);
  }

  change(signal, kept) {
    const others = kept.filter((other) => other !== signal).map(({ cell }) => cell);
    const layout = this.layout && this.dealer.toggled(this.layout, signal, others);
    this.layout = layout ?? this.layout;
    return Boolean(layout);
  }

  toggle(signal) {
    const changed = this.change(
      signal,
      this.data.signals.filter(({ free }) => free),
    );
    this.page.refresh(changed ? "" : `No layout gives ${signal.label} its other value.`);
  }

  shuffle() {
    const layout = this.dealer.random();
    this.layout = layout ?? this.layout;
    this.page.refresh(
      layout ? "" : this.dealer.complete ? "There is none: this board has no layout." : "None was found.",
    );
  }

  press(cell) {
    const node = this.board.literalAt(cell) >> 1;
    const onWire = (signal) => signal.free && this.board.literalAt(signal.cell) >> 1 === node;
    const signal = node >= 0 && this.data.signals.find(onWire);
    if (signal) this.toggle(signal);
  }

  face(place) {
    return this.layout?.mines[place] ? MINE : this.layout ? SAFE : PLAIN;
  }

  // From afar, wires that carry 1 stand out.
  strong(place) {
    const literal = this.board.literals[place];
    const primed = literal >= 0 && this.board.isPrimed(literal);
    return !this.layout || Boolean(this.layout.mines[place]) !== primed;
  }

  status() {
    const { formula, data } = this;
    if (!this.layout)
      return [this.dealer.complete ? "This board has no layout." : "No layout was found in time.", "bad"];
    if (this.clashes.length) {
      const failures = formula?.failures();
      const cause = failures ? `Not satisfied. ${failures}` : "No layout has these values.";
      return [
        `${cause} No mines fit the ringed ${this.clashes.length > 1 ? "gadgets" : "gadget"}. Try other values.`,
        "bad",
      ];
    }
    if (formula?.hasRequirements)
      return ["Satisfied. These inputs give a layout: its mines fit every number.", "good"];
    if (!data.signals.some(({ free }) => free)) return ["One layout that fits the numbers.", ""];
    const outputs = data.signals.filter(({ role }) => role === "output" || role === "target");
    const values = outputs.map((signal) => `${signal.label} = ${this.value(signal)}`);
    return [
      `${values.length ? `Now ${listed(values, 4)}. ` : ""}Toggle a signal, and watch the mines move.`,
      "",
    ];
  }
}
