// The mode that shows one layout, and lets the reader change its signals. It knows nothing of any game.

class Exploring {
  constructor(page) {
    const { board, data, dealer, formula } = page;
    Object.assign(this, { page, board, data, dealer, formula, name: "explore" });
    // Any layout of an ordinary game gives away its forced cells, so none is shown unasked.
    this.isVeiled = !data.wiring;
    this.layout = this.isVeiled ? null : dealer.first();
    const asked = data.signals.filter(({ name, free }) => free && Object.hasOwn(data.values, name));
    asked.forEach((signal, index) => {
      if (this.layout && this.mineAt(signal.cell) !== data.values[signal.name])
        this.change(signal, asked.slice(0, index));
    });
    if (data.construction === "np") byId("shuffle").textContent = "Show a solution";
    if (this.isVeiled) byId("shuffle").textContent = "Show a layout";
    byId("shuffle").onclick = () => this.shuffle();
  }

  saved() {
    const { layout } = this;
    return layout && (layout.wires ? { wires: layout.wires } : { mines: [...layout.mines] });
  }

  restore(saved) {
    if (saved) this.layout = saved.wires ? this.dealer.layout(saved.wires) : this.dealer.adopted(saved.mines);
  }

  // A layout that was asked for is covered again when the reader goes back to the game.
  leave() {
    if (this.isVeiled) this.layout = null;
  }

  get clashes() {
    return this.layout?.clashes ?? [];
  }

  get rings() {
    const middle = ({ places, shape }) => this.board.covered[places[shape.covered.length >> 1]];
    return this.clashes.map((part) => ({ cell: middle(part), colour: ALARM, radius: 2.6 }));
  }

  mineAt(cell) {
    return this.layout ? this.board.isMine(cell, this.layout.mines) : UNKNOWN;
  }

  value({ name, cell, role, constant }) {
    // A tied output is what the inputs make it, whatever the board asks of it.
    if (role === "output" && this.formula && (cell < 0 || this.clashes.length))
      return this.formula.valueOf(name);
    return constant ?? this.mineAt(cell);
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
    this.page.refresh(
      changed ? null : [`No layout was found that gives ${signal.label} its other value.`, "bad"],
    );
  }

  // Shows the layout of some values of the free wires.
  show(wires) {
    this.layout = this.dealer.layout(wires);
    this.page.switchTo(this);
  }

  shuffle() {
    const layout = this.dealer.draw();
    this.layout = layout ?? this.layout;
    const lack = this.dealer.complete ? "There is none: this board has no layout." : "None was found.";
    this.page.refresh(layout ? null : [lack, "bad"]);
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
    if (!this.layout && this.isVeiled)
      return [
        "“Show a layout” puts down mines that fit every number. That may give away part of your game.",
        "",
      ];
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
    const target = data.signals.find(({ role }) => role === "target");
    if (target) return this.targetStatus(target);
    const outputs = data.signals.filter(({ role }) => role === "output");
    const values = outputs.map((signal) => `${signal.label} = ${this.value(signal)}`);
    const now = values.length ? `Now ${listed(values, 4)}. ` : "";
    return [`${now}This is one layout. Click a wire or its switch, and watch the mines move.`, ""];
  }

  targetStatus(target) {
    const { label } = target;
    if (this.value(target))
      return [
        `Now ${label} = 1, and these mines fit every number. So the cells of ${label} cannot be proved safe.`,
        "good",
      ];
    return [
      `Now ${label} = 0: this layout has no mine on the cells of ${label}. Can you set the inputs so that it has?`,
      "",
    ];
  }
}
