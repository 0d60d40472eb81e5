// The mode that hides a layout. Its game goes on while the reader looks at another mode.

// How often a deal is repeated if it gives the last game again.
const MOST_REDEALS = 20;

class Playing {
  // `given` is the layout that came with the board, if one did.
  constructor(page, given) {
    const { data, dealer, random } = page;
    Object.assign(this, { page, data, dealer, random, given, name: "play", game: null, played: 0, won: 0 });
    this.isOrdinary = !data.wiring;
    byId("assist").checked = data.signals.length > 0;
    byId("assist").onchange = () => this.move({}, () => null);
    byId("restart").onclick = () => this.game && this.start(this.board, this.game, this.game.salt);
    byId("original").onclick = () => this.startOriginal();
    byId("deal").onclick = () => this.deal();
    byId("flagging").onclick = () => (byId("flagging").ariaPressed = !this.flagging);
  }

  get board() {
    return this.game?.board ?? this.page.board;
  }

  get flagging() {
    return byId("flagging").ariaPressed === "true";
  }

  saved() {
    const { board, game, last, played, won } = this;
    const position = board === this.page.board ? null : { cells: [...board.cells], mines: board.mines };
    return game && { position, game: game.saved(), last, played, won, assist: byId("assist").checked };
  }

  restore(saved) {
    if (!saved) return;
    const { position, game, assist, ...rest } = saved;
    const board = position
      ? this.page.board.withCells(Uint8Array.from(position.cells), position.mines)
      : this.board;
    Object.assign(this, rest, { game: Game.restored(board, game) });
    byId("assist").checked = assist;
  }

  enter() {
    if (!this.game) this.startOriginal();
  }

  startOriginal() {
    this.start(this.page.board, this.given ?? this.dealer.draw());
  }

  // An ordinary game gets a new board. A construction keeps its own, and gets other mines.
  deal() {
    const { game, page } = this;
    if (!game) return;
    if (this.isOrdinary) {
      this.gameDealer ??= new GameDealer(this.board, game, this.random);
      const { board, layout } = this.unlikeTheLast(
        () => this.gameDealer.draw(),
        (dealt) => dealt.layout,
      );
      this.start(board, layout);
    } else if (page.board.peeks.size && this.data.construction !== "solvable") {
      // The chances of these games hold only if the last deal tells nothing of the next.
      this.start(page.board, this.dealer.draw());
    } else
      this.start(
        page.board,
        this.unlikeTheLast(
          () => this.dealer.draw(),
          (layout) => layout,
        ),
      );
  }

  unlikeTheLast(draw, layoutOf) {
    let dealt = draw();
    for (let tries = 0; tries < MOST_REDEALS && isSameLayout(layoutOf(dealt), this.game); tries++)
      dealt = draw();
    return dealt;
  }

  start(board, layout, salt = this.random.below(2 ** 30)) {
    Object.assign(this, { game: layout && new Game(board, layout, salt), last: null, hinted: null });
    if (!this.game) return this.page.refresh();
    // Chance moves first on a pspace board. Elsewhere the first move is the reader's.
    if (board.construction === "pspace") this.move({}, () => null);
    else this.page.refresh();
  }

  // Makes a move, lets logic follow it, and notes what came of it. `make()` returns its verdict, if any.
  // `subject` names the move in a sentence, and `signal` is what it bets on.
  move({ subject, signal }, make) {
    const { game } = this;
    if (!game || game.over) return;
    const hidden = this.data.signals.filter((one) => one !== signal && this.value(one) === UNKNOWN);
    const verdict = make();
    if (game.fatal < 0 && hidden.length) game.deduce();
    if (byId("assist").checked) game.followLogic();
    const revealed = game.fatal < 0 ? hidden.filter((one) => this.value(one) !== UNKNOWN) : [];
    this.last = { subject, verdict, revealed: this.inWords(revealed) };
    this.hinted = null;
    this.played += game.over;
    this.won += game.left === 0;
    this.page.refresh();
  }

  inWords(signals) {
    const shares = signals.filter(({ role }) => role === "share").length;
    const facts = signals
      .filter(({ role }) => role !== "share")
      .map((signal) => `${signal.label} = ${this.value(signal)}`);
    return listed(shares ? [...facts, counted(shares, "share")] : facts, 4);
  }

  // What the player knows of a cell. Once the game is over, that is everything.
  mineAt(cell) {
    const { game } = this;
    return game ? this.board.isMine(cell, game.over ? game.mines : game.logic.known) : UNKNOWN;
  }

  value({ cell, constant, role }) {
    const isSecret = role === "output" && this.data.construction === "solvable" && !this.game?.logic.hasBegun;
    return isSecret ? UNKNOWN : (constant ?? this.mineAt(cell));
  }

  unknown(role) {
    return this.data.signals.filter((signal) => signal.role === role && this.value(signal) === UNKNOWN);
  }

  // The cell of a peek that is proved safe, and is not yet open.
  get safePeek() {
    const { game, board } = this;
    const isWaiting = (place) => game.logic.known[place] === 0 && !game.isOpen(place);
    return [...board.peeks.keys()].find((cell) => isWaiting(board.placeOf[cell]));
  }

  // A bet halves the chance of winning, so none is offered on what logic has given or is about to give.
  get bets() {
    if (!this.game || this.game.over || this.safePeek !== undefined) return [];
    const groups = this.data.betRoles.map((roles) => roles.flatMap((role) => this.unknown(role)));
    return groups.find((signals) => signals.length) ?? [];
  }

  // A place that is safe just when a signal has this value: a peek cell, if there is one. It is -1 if none is.
  placeToBet(signal, value) {
    const { board } = this;
    if (board.literalAt(signal.cell) < 0) return -1;
    const literal = board.literalAt(signal.cell) ^ value;
    const peek = [...board.peeks.keys()].find((cell) => board.literalAt(cell) === literal);
    if (peek !== undefined) return board.placeOf[peek];
    return board.wires[literal >> 1].places.find((place) => board.literals[place] === literal) ?? -1;
  }

  bet(signal, value) {
    const subject = `Your bet ${signal.label} = ${value}`;
    this.move({ subject, signal }, () => this.game.open([this.placeToBet(signal, value)]));
  }

  press(cell) {
    const { game } = this;
    const place = this.board.placeOf[cell];
    if (!game || game.over) return;
    if (game.logic.clueAt(cell) >= 0) this.chord(cell);
    else if (place < 0) return;
    else if (this.flagging) this.flag(cell);
    else if (game.flagged[place])
      this.page.refresh(["That cell is flagged. Take the flag off to open it.", "bad"]);
    else this.move({ subject: "That move" }, () => game.open([place]));
  }

  chord(cell) {
    const places = this.game?.chorded(cell);
    if (places?.length) this.move({ subject: "That move" }, () => this.game.open(places));
  }

  flag(cell) {
    if (!this.game || !(this.board.placeOf[cell] >= 0)) return;
    this.game.flag(this.board.placeOf[cell]);
    this.page.refresh();
  }

  hint() {
    const { game, board, page } = this;
    if (!game || game.over) return;
    const { place, isSafe, words } = hintFor(game);
    this.hinted = place === undefined ? null : { cell: board.covered[place], colour: isSafe ? START : GUESS };
    page.refresh([words, ""]);
    if (this.hinted) page.find(this.hinted.cell);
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
    const { game } = this;
    if (!game || (game.over && (game.fatal < 0 || this.isOrdinary))) return [];
    if (game.over) return [{ cell: this.board.covered[game.fatal], colour: ALARM, radius: 1 }];
    const ring = this.hinted ?? { cell: this.safePeek, colour: START };
    return ring.cell === undefined ? [] : [{ ...ring, radius: 0.8 }];
  }

  get caveat() {
    const isRedealt =
      this.game && this.given && !(this.board === this.page.board && isSameLayout(this.given, this.game));
    const mayGuess =
      isRedealt && this.isOrdinary ? "This game was dealt at random, so it may need a guess." : "";
    return [mayGuess, this.gameDealer?.dealer.caveat].filter(Boolean).join(" ");
  }

  showControls() {
    byId("score").textContent = `Won ${this.won} of ${this.played}.`;
    byId("original").hidden =
      !this.game || (this.given ? isSameLayout(this.given, this.game) : !this.isOrdinary);
  }

  status() {
    const { game } = this;
    if (!game)
      return [`No layout ${this.dealer.complete ? "exists" : "was found"}, so there is no game.`, "bad"];
    const { subject, verdict, revealed } = this.last ?? {};
    if (game.fatal >= 0) return [`You lost. ${onLosing(subject, verdict)}`, "bad"];
    const news = [verdict && onSurviving(subject, verdict), revealed && `You now know ${revealed}.`];
    const sentences = game.over ? [onWinning(game), ...news] : [...news, this.turn()];
    return [sentences.filter(Boolean).join(" "), game.over ? "good" : ""];
  }

  turn() {
    const { board, game, safePeek } = this;
    if (safePeek !== undefined)
      return `The peek cell ${board.address(safePeek)}, in the green ring, is provably safe. Open it.`;
    const [next] = this.bets;
    if (next) return onTurn(next);
    // With no counter, these numbers would give the total away.
    if (board.mines === null) return "Open every safe cell.";
    return `Mines left: ${game.minesLeft.toLocaleString("en")}. Open ${counted(game.left, "more safe cell")}.`;
  }
}

function isSameLayout({ mines }, other) {
  return mines.length === other.mines.length && mines.every((mine, place) => mine === other.mines[place]);
}
