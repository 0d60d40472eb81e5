// One game against a hidden layout, and what the page says of a move. That never rests on the hidden mines.

class Game {
  // Where the rule leaves a choice, `clues` has the code under each cover once that choice is made.
  constructor(board, { mines, clues = DATA.givesChoice ? board.cells.slice() : null }) {
    Object.assign(this, { board, mines, clues, shown: board.cells.slice(), logic: null, fatal: -1 });
    // The safe cells that are still covered.
    this.left = board.covered.filter((cell) => !mines[cell]).length;
    // The moves that were known to be guesses, and those that the page could not judge.
    Object.assign(this, { guesses: 0, unjudged: 0 });
  }

  static restored({ cells, total, mines, clues, shown, hasReasoned, counts }) {
    const board = cells ? new Board(Uint8Array.from(cells), total) : BOARD;
    const layout = {
      mines: board.spread(mines, board.given.slice()),
      clues: clues && board.spread(clues, board.cells.slice()),
    };
    const game = Object.assign(new Game(board, layout), counts);
    board.spread(shown, game.shown);
    if (hasReasoned) game.deduce();
    return game;
  }

  saved() {
    const { board, left, fatal, guesses, unjudged } = this;
    return {
      cells: board === BOARD ? null : [...board.cells],
      total: board.total,
      mines: board.underCovers(this.mines),
      clues: this.clues && board.underCovers(this.clues),
      shown: board.underCovers(this.shown),
      hasReasoned: this.logic !== null,
      counts: { left, fatal, guesses, unjudged },
    };
  }

  get over() {
    return this.fatal >= 0 || this.left === 0;
  }

  // Nothing is deduced until it is asked for, so that a page does not answer its own question.
  get known() {
    return this.logic?.known ?? this.board.given;
  }

  isUnopened(cell) {
    return this.board.cells[cell] === COVERED && this.shown[cell] > BLANK;
  }

  get unopened() {
    return this.board.covered.filter(this.isUnopened, this);
  }

  flag(cell) {
    if (this.over || !this.isUnopened(cell)) return;
    this.shown[cell] = this.shown[cell] === FLAG ? COVERED : FLAG;
  }

  // The layouts that the player cannot tell apart, or null if they are too many to count.
  get layouts() {
    if (this.counted === undefined) this.counted = this.count(layoutsGiven);
    return this.counted;
  }

  count(counter) {
    return DATA.countable ? counter(this.board, this.shown, this.known) : null;
  }

  // Settles what the open cells prove, by ever costlier means, until that `isEnough()`.
  deduce(isEnough = () => false) {
    this.logic ??= new Logic(this.board, this.shown);
    do this.logic.conclude();
    while (!isEnough() && (this.logic.probe() || this.learnByCounting()));
  }

  learnByCounting() {
    const layouts = this.layouts ?? this.count(layoutsBesideClues);
    for (const cell of layouts ? this.unopened : []) {
      const { isCertain, isImpossible } = layouts.safety(cell);
      if (isCertain || isImpossible) this.logic.settle(cell, Number(isImpossible));
    }
    return this.logic.pending.length > 0;
  }

  // Opens and flags all that logic proves.
  followLogic() {
    const hasMove = () => this.logic.safe.size > 0;
    this.deduce(hasMove);
    while (hasMove()) {
      for (const cell of this.logic.safe) this.reveal(cell);
      this.deduce(hasMove);
    }
    for (const cell of this.unopened) if (this.known[cell] === 1) this.shown[cell] = FLAG;
  }

  // What can be said of opening a cell. `proof` is "safe", "mine", "guess", or "none" if the page cannot tell.
  verdict(cell) {
    this.deduce(() => this.known[cell] !== UNKNOWN);
    if (this.known[cell] !== UNKNOWN) return { proof: this.known[cell] ? "mine" : "safe" };
    if (!this.layouts) return { proof: "none" };
    const safety = this.layouts.safety(cell);
    return { proof: "guess", words: `safe with chance ${safety}. ${this.onGuess(cell)}` };
  }

  // How a guess compares with the other moves. The safest need not be the best, so the two are kept apart.
  onGuess(cell) {
    const { layouts } = this;
    const safest = layouts.safety(layouts.safestOf(this.unopened));
    const best = bestPlayIn(this);
    const wins = best?.chanceAfter(cell);
    if (wins && best.chance.exceeds(wins))
      return `It was not a best move: it wins with chance ${wins}, and the best with ${best.chance}.`;
    if (safest.isCertain) return "Another cell was provably safe.";
    if (wins) return `It was a best move: it wins with chance ${wins}.`;
    return safest.exceeds(layouts.safety(cell))
      ? `The safest cell's chance was ${safest}.`
      : "No cell was safer.";
  }

  // Opens some cells, even if they are flagged. Returns what is to be said of the last that was not proved
  // safe, in a sentence whose `subject` names the move.
  open(cells, subject) {
    let said = "";
    for (const cell of cells) {
      if (this.over || !this.isUnopened(cell)) continue;
      const { proof, words } = this.verdict(cell);
      this.guesses += proof === "guess";
      this.unjudged += proof === "none";
      if (this.mines[cell]) {
        this.fatal = cell;
        if (proof === "mine") return `${subject} opened a cell that was provably a mine.`;
        return sentences(`${subject} opened a mine.`, words && `It was ${words}`);
      }
      this.cascade(cell);
      if (proof === "guess") said = `${subject} was a lucky guess, ${words}`;
      else if (proof === "none") said = `${subject} was safe, though this page had no proof of that.`;
      else said ||= `${subject} was provably safe.`;
    }
    return said;
  }

  // The move that a hint suggests, as {cell, isSafe, words}. It has no cell if the page knows of none.
  hint() {
    this.deduce();
    const provedSafe = Int32Array.from(this.logic.safe).sort();
    const safe = provedSafe.find((cell) => PEEKS.has(cell)) ?? provedSafe[0];
    if (safe !== undefined)
      return {
        cell: safe,
        isSafe: true,
        words: `The cell ${address(safe)}, in the green ring, is provably safe.`,
      };
    const { layouts } = this;
    if (!layouts)
      return { words: "This page finds no safe cell, but the position is too large for it to be sure." };
    const best = bestPlayIn(this)?.move;
    const cell = best ?? layouts.safestOf(this.unopened);
    const literal = LITERALS[cell];
    const bet = literal > 1 ? `, a bet that ${wireOf(literal).name} = ${primeOf(literal) ? 1 : 0}` : "";
    const choice = best === undefined ? "The safest" : "A best";
    const guess = `${choice} guess is ${address(cell)}, in the orange ring${bet}.`;
    const chance = `It is safe with chance ${layouts.safety(cell)}.`;
    return { cell, words: sentences("No cell is provably safe.", guess, chance) };
  }

  // Opens a safe cell, and the neighbours of any clue that proves them all safe.
  cascade(start) {
    const waiting = [start];
    for (const cell of waiting)
      if (this.isUnopened(cell) && cascades(cell, this.reveal(cell)))
        waiting.push(...around(cell, "neighbours"));
  }

  // The cells that a chord opens: those that a clue sees, if the flags leave it no other mine.
  chorded(cell) {
    const { shown } = this;
    if (!(shown[cell] < BLANK)) return [];
    const rest = around(cell, "sees").filter((other) => shown[other] === COVERED);
    return rest.length && clears(cell, shown[cell], rest, (seen) => valueIn(shown[seen])) ? rest : [];
  }

  // The code that a safe cell shows once it is opened.
  clueUnder(cell) {
    const codes = codesOf(cell, (seen) => this.mines[seen]);
    if (!this.clues) return codes[0];
    if (this.clues[cell] === COVERED) this.clues[cell] = pick(codes);
    return this.clues[cell];
  }

  reveal(cell) {
    this.shown[cell] = this.clueUnder(cell);
    this.logic?.see(cell);
    this.counted = undefined;
    this.left--;
    return this.shown[cell];
  }
}
