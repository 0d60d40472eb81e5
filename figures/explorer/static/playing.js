// The mode that hides a layout. Its game goes on while the reader looks at another mode.

// How often a deal is repeated if it gives the last game again.
const MOST_REDEALS = 20;

// A cell that is safe just when a signal has this value: a peek cell, if there is one. It is -1 if none is.
function cellToBet({ cell, complement }, value) {
  if (!(LITERALS[cell] >= 0)) return -1;
  const literal = LITERALS[cell] ^ value;
  const peek = [...PEEKS.keys()].find((one) => LITERALS[one] === literal);
  return peek ?? (value ? complement : cell);
}

function haveSameMines(one, other) {
  return one.mines.every((mine, cell) => mine === other.mines[cell]);
}

class Playing {
  name = "play";
  game = null;
  // What is said of the last move, and the games that were won and played.
  news = "";
  score = [0, 0];

  constructor() {
    byId("assist").checked = DATA.signals.length > 0;
    byId("assist").onchange = () => this.move();
    byId("restart").onclick = () => this.game && this.start(new Game(this.board, this.game));
    byId("original").onclick = () => this.startOriginal();
    byId("deal").onclick = () => this.game && this.deal();
    byId("flagging").onclick = () => (byId("flagging").ariaPressed = !this.isFlagging);
  }

  get board() {
    return this.game?.board ?? BOARD;
  }

  get isFlagging() {
    return byId("flagging").ariaPressed === "true";
  }

  get isUnderWay() {
    return this.game !== null && !this.game.over;
  }

  saved() {
    const { game, news, score } = this;
    return game && { game: game.saved(), news, score, assist: byId("assist").checked };
  }

  restore({ game, news, score, assist }) {
    Object.assign(this, { game: Game.restored(game), news, score });
    byId("assist").checked = assist;
  }

  enter() {
    if (!this.game) this.startOriginal();
  }

  startOriginal() {
    const layout = DATA.dealt ?? DEALER.draw();
    this.start(layout && new Game(BOARD, layout));
  }

  // An ordinary game gets a new board. A construction keeps its own, and gets other mines.
  deal() {
    if (DATA.isOrdinary) this.dealer ??= new GameDealer(this.game.mines);
    const next = () => this.dealer?.game() ?? new Game(BOARD, DEALER.draw());
    // The chances of a game of bets hold only if the last deal tells nothing of the next.
    const redeals = PEEKS.size && DATA.construction !== "solvable" ? 0 : MOST_REDEALS;
    let game = next();
    for (let tries = 0; tries < redeals && haveSameMines(game, this.game); tries++) game = next();
    this.start(game);
  }

  start(game) {
    Object.assign(this, { game, news: "", hinted: null });
    // Chance moves first on a pspace board. Elsewhere the first move is the reader's.
    if (game && DATA.construction === "pspace") this.move();
    else refresh();
  }

  // Opens some cells, lets logic follow, and notes what came of it. `signal` is what the move bets on.
  move(cells = [], subject = "That move", signal = null) {
    const { game } = this;
    if (!this.isUnderWay) return;
    const hidden = DATA.signals.filter((one) => one !== signal && this.value(one) === UNKNOWN);
    const said = game.open(cells, subject);
    if (!game.over && hidden.length) game.deduce();
    if (!game.over && byId("assist").checked) game.followLogic();
    const revealed = game.fatal < 0 ? hidden.filter((one) => this.value(one) !== UNKNOWN) : [];
    this.news = sentences(said, revealed.length && `You now know ${this.inWords(revealed)}.`);
    this.hinted = null;
    this.score = [this.score[0] + (game.left === 0), this.score[1] + game.over];
    refresh();
  }

  inWords(signals) {
    const named = signals.filter(({ role }) => role !== "share");
    const facts = named.map((signal) => `${signal.label} = ${this.value(signal)}`);
    const shares = signals.length - named.length;
    return listed(shares ? [...facts, counted(shares, "share")] : facts, 4);
  }

  // What the player knows of a cell. Once the game is over, that is everything.
  mineAt(cell) {
    const { game } = this;
    if (!game || cell < 0) return UNKNOWN;
    return game.over ? game.mines[cell] : game.known[cell];
  }

  value({ cell, constant, role }) {
    const isSecret = role === "output" && DATA.construction === "solvable" && !this.game?.logic;
    return isSecret ? UNKNOWN : (constant ?? this.mineAt(cell));
  }

  // The cell of a peek that is proved safe, and is not yet open.
  get safePeek() {
    const { game } = this;
    return [...PEEKS.keys()].find((cell) => game.known[cell] === 0 && game.isUnopened(cell));
  }

  // A bet halves the chance of winning, so none is offered on what logic has given or is about to give.
  get bets() {
    if (!this.isUnderWay || this.safePeek !== undefined) return [];
    const unknown = DATA.signals.filter((signal) => this.value(signal) === UNKNOWN);
    const groups = DATA.betRoles.map((roles) => unknown.filter(({ role }) => roles.includes(role)));
    return groups.find((signals) => signals.length) ?? [];
  }

  bet(signal, value) {
    this.move([cellToBet(signal, value)], `Your bet ${signal.label} = ${value}`, signal);
  }

  press(cell) {
    if (!this.isUnderWay) return;
    if (!this.game.isUnopened(cell)) this.chord(cell);
    else if (this.isFlagging) this.flag(cell);
    else if (this.game.shown[cell] === COVERED) this.move([cell]);
    else refresh(["That cell is flagged. Take the flag off to open it.", "bad"]);
  }

  chord(cell) {
    const cells = this.game?.chorded(cell);
    if (cells?.length) this.move(cells);
  }

  flag(cell) {
    this.game?.flag(cell);
    refresh();
  }

  hint() {
    if (!this.isUnderWay) return;
    const { cell, isSafe, words } = this.game.hint();
    this.hinted = cell === undefined ? null : { cell, colour: isSafe ? START : GUESS };
    refresh([words]);
    if (this.hinted) find(cell);
  }

  face(cell) {
    const { game } = this;
    if (!game?.isUnopened(cell)) return (game?.shown ?? BOARD.cells)[cell];
    if (cell === game.fatal) return FATAL;
    if (game.shown[cell] === FLAG) return game.fatal >= 0 && !game.mines[cell] ? WRONG : MARKED;
    if (game.fatal >= 0) return game.mines[cell] ? MINE : COVERED;
    return game.over ? MARKED : COVERED;
  }

  // From afar, the cells that are still in doubt stand out.
  standsOut(cell) {
    return !this.game || this.game.shown[cell] === COVERED;
  }

  get rings() {
    if (this.game?.fatal >= 0 && !DATA.isOrdinary)
      return [{ cell: this.game.fatal, colour: ALARM, radius: 1 }];
    const ring = this.isUnderWay && (this.hinted ?? { cell: this.safePeek, colour: START });
    return ring.cell === undefined ? [] : [ring];
  }

  // Whether the game has other mines than those that came with the board.
  get isRedealt() {
    return this.game && DATA.dealt && !(this.board === BOARD && haveSameMines(DATA.dealt, this.game));
  }

  get caveat() {
    const mayGuess = this.isRedealt && DATA.isOrdinary;
    return sentences(
      mayGuess && "This game was dealt at random, so it may need a guess.",
      this.dealer?.caveat,
    );
  }

  status() {
    const { game, news } = this;
    byId("score").textContent = `Won ${this.score.join(" of ")}.`;
    byId("original").hidden = !(DATA.dealt ? this.isRedealt : game && DATA.isOrdinary);
    if (!game) return [`No layout ${DATA.complete ? "exists" : "was found"}, so there is no game.`, "bad"];
    if (game.fatal >= 0) return [`You lost. ${news}`, "bad"];
    if (!game.over) return [sentences(news, this.turn())];
    const how = game.guesses ? `, after ${counted(game.guesses, "guess", "guesses")}` : " by logic alone";
    return [sentences(`You won${game.unjudged ? "" : how}.`, news), "good"];
  }

  turn() {
    const { board, game, safePeek } = this;
    if (safePeek !== undefined)
      return `The peek cell ${address(safePeek)}, in the green ring, is provably safe. Open it.`;
    const { label, role } = this.bets[0] ?? {};
    const aboutBets = "A bet opens a cell that is safe only if you are right.";
    if (role === "choice") return `Your turn: choose ${label}, by betting on its value.`;
    if (role === "coin")
      return `The goal was missed, so the last coin is not shown. Your turn: bet on ${label}.`;
    if (role === "target") return `Is any move sure to be safe? Open a cell, or bet on ${label}.`;
    if (role === "output") return `Your turn: bet on ${label}. ${aboutBets}`;
    if (role) return `Open every safe cell, or bet on a signal. ${aboutBets}`;
    // With no counter, these numbers would give the total away. A counter believes every flag.
    if (board.total === null) return "Open every safe cell.";
    const minesLeft = board.total - game.shown.filter((state) => state === FLAG).length;
    return `Mines left: ${minesLeft.toLocaleString("en")}. Open ${counted(game.left, "more safe cell")}.`;
  }
}
