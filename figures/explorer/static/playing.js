// The mode that hides a layout. Its game goes on while the reader looks at another mode.

class Playing {
  constructor(page, given) {
    const { board, data, dealer } = page;
    Object.assign(this, { page, board, data, dealer, given, name: "play", game: null, played: 0, won: 0 });
    byId("assist").checked = data.signals.length > 0;
    byId("assist").onchange = () => this.move("", () => {});
    byId("restart").hidden = !given;
    byId("restart").onclick = () => this.start(given);
    byId("deal").onclick = () => this.start(dealer.random());
    byId("flagging").onclick = () => (byId("flagging").ariaPressed = !this.flagging);
  }

  get flagging() {
    return byId("flagging").ariaPressed === "true";
  }

  enter() {
    if (!this.game) this.start(this.given ?? this.dealer.random());
  }

  start(layout) {
    this.game = layout && new Game(this.board, layout.mines);
    this.redealt = Boolean(this.given) && layout !== this.given;
    this.scored = false;
    if (!this.game) return this.page.refresh();
    const coin = this.data.signals.find(({ role }) => role === "coin");
    if (coin) this.game.logic.doubt(this.board.placeOf[coin.cell]);
    this.move("", () => {});
  }

  // Makes a move, lets logic follow it, and notes what that revealed. `subject` names the move in a sentence.
  move(subject, make) {
    const { game } = this;
    if (!game || this.scored) return;
    const hidden = this.data.signals.filter((signal) => this.value(signal) === UNKNOWN);
    make();
    if (byId("assist").checked) game.followLogic();
    else if (hidden.length) game.logic.conclude();
    const isProved = ({ cell }) => this.board.isMine(cell, game.logic.known) !== UNKNOWN;
    this.last = { subject, revealed: hidden.filter(isProved) };
    this.scored = game.over;
    this.played += game.over;
    this.won += game.left === 0;
    byId("score").textContent = `Won ${this.won} of ${this.played}.`;
    this.page.refresh();
  }

  value({ cell }) {
    const { game } = this;
    return game ? this.board.isMine(cell, game.over ? game.mines : game.logic.known) : UNKNOWN;
  }

  unknown(role) {
    return this.data.signals.filter((signal) => signal.role === role && this.value(signal) === UNKNOWN);
  }

  get hasSafePeek() {
    const { game, board } = this;
    const isWaiting = (place) => game.logic.known[place] === 0 && !game.isOpen(place);
    return [...board.peeks.keys()].some((cell) => isWaiting(board.placeOf[cell]));
  }

  // A bet halves the chance of winning, so none is offered on what logic gives or is about to give.
  get bets() {
    if (!this.game || this.game.over || this.hasSafePeek) return [];
    const groups = this.data.betRoles.map((roles) => roles.flatMap((role) => this.unknown(role)));
    return groups.find((signals) => signals.length) ?? [];
  }

  // Opens a cell that is safe just when a signal has this value: a peek cell, if there is one.
  bet(signal, value) {
    const { board } = this;
    const literal = board.literalAt(signal.cell) ^ value;
    const peek = [...board.peeks.keys()].find((cell) => board.literalAt(cell) === literal);
    const place = peek === undefined ? board.literals.indexOf(literal) : board.placeOf[peek];
    this.betOn = signal;
    this.move(`Your bet ${signal.label} = ${value}`, () => this.game.open(place));
  }

  press(cell) {
    const { game } = this;
    const place = this.board.placeOf[cell];
    if (!game || game.over) return;
    this.betOn = null;
    if (game.logic.number(cell) >= 0) this.move("", () => game.chord(cell));
    else if (place < 0) return;
    else if (this.flagging) this.flag(cell);
    else if (game.flagged[place]) this.page.refresh("That cell is flagged. Take the flag off to open it.");
    else this.move("", () => game.open(place));
  }

  flag(cell) {
    if (!this.game || !(this.board.placeOf[cell] >= 0)) return;
    this.game.flag(this.board.placeOf[cell]);
    this.page.refresh();
  }

  face(place) {
    const { game } = this;
    if (!game) return PLAIN;
    if (game.isOpen(place)) return OPENED + game.logic.shown[place];
    if (place === game.fatal) return FATAL;
    if (game.flagged[place]) return game.fatal >= 0 && !game.mines[place] ? WRONG : MARKED;
    if (game.fatal >= 0) return game.mines[place] ? MINE : PLAIN;
    return game.over ? MARKED : PLAIN;
  }

  // From afar, the cells that are still in doubt stand out.
  strong(place) {
    return !this.game || !(this.game.isOpen(place) || this.game.flagged[place]);
  }

  get rings() {
    return this.game?.fatal >= 0 && this.data.signals.length
      ? [{ cell: this.board.covered[this.game.fatal], colour: ALARM, radius: 1 }]
      : [];
  }

  get caveat() {
    return this.redealt ? "This game was dealt at random, so it may need a guess." : "";
  }

  status() {
    const { game } = this;
    if (!game)
      return [`No layout ${this.dealer.complete ? "exists" : "was found"}, so there is no game.`, "bad"];
    if (game.fatal >= 0) return [`You lost. ${this.last.subject || "That move"} opened a mine.`, "bad"];
    if (game.over) return [`You won. ${this.news()}Every safe cell is open.`, "good"];
    return [this.news() + this.turn(), ""];
  }

  news() {
    const { subject, revealed } = this.last;
    const others = revealed.filter((signal) => !(subject && signal === this.betOn));
    const shares = others.filter(({ role }) => role === "share");
    const facts = others
      .filter((signal) => !shares.includes(signal))
      .map((signal) => `${signal.label} = ${this.value(signal)}`);
    const told = listed(shares.length ? [...facts, counted(shares.length, "share")] : facts, 5);
    if (subject) return `${subject} was right${told && `, and revealed ${told}`}. `;
    const thrown = facts.length > 0 && others.every(({ role }) => role === "random" || role === "share");
    return told && `${thrown ? "Chance has moved: the peeks show" : "Logic gives"} ${told}. `;
  }

  turn() {
    const [next] = this.bets;
    if (this.hasSafePeek) return "A ringed peek cell is provably safe. Open it, or let logic do so.";
    if (next?.role === "choice") return `Your turn: choose ${next.label}, by betting on its value.`;
    if (next?.role === "coin")
      return `The goal failed, so the last coin is not shown. Your turn: bet on ${next.label}.`;
    if (next?.role === "target")
      return `If the formula cannot be satisfied, the bet ${next.label} = 0 is provably safe. If it can, any bet is a guess.`;
    if (next?.role === "output")
      return `Your turn: bet on ${next.label}. A bet opens a cell that is safe only if you are right.`;
    if (next) return "Open every safe cell. A bet opens a cell that is safe only if you are right.";
    // With no counter, these numbers would give the total away.
    if (this.data.mines === null) return "Open every safe cell.";
    return `Mines left: ${this.game.minesLeft.toLocaleString("en")}. Open ${counted(this.game.left, "more safe cell")}.`;
  }
}
