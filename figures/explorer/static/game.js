// One game against a hidden layout, and what was known of each move before it was made.

// How a saved game writes a covered cell that is not open.
const [UNTOUCHED, FLAGGED] = [-1, -2];

class Game {
  // `clues` has a code for each place, where the rule leaves a choice that was made with the layout.
  // Otherwise `salt` makes that choice.
  constructor(board, { mines, clues }, salt) {
    Object.assign(this, { board, mines, clues, salt, logic: new Logic(board), fatal: -1 });
    this.flagged = new Uint8Array(mines.length);
    this.mineCount = sum(mines);
    // The safe cells that are still covered.
    this.left = mines.length - this.mineCount;
    // The moves that were known to be guesses, and those that the page could not judge.
    Object.assign(this, { guesses: 0, unjudged: 0 });
  }

  static restored(board, { mines, clues, salt, cells, deduced, ...counts }) {
    const game = new Game(board, { mines: Uint8Array.from(mines), clues }, salt);
    cells.forEach((state, place) =>
      state >= 0 ? game.reveal(place) : (game.flagged[place] = state === FLAGGED),
    );
    if (deduced) game.deduce();
    return Object.assign(game, counts);
  }

  saved() {
    const { mines, clues, salt, deduced, fatal, guesses, unjudged } = this;
    const cells = Array.from(this.flagged, (flag, place) =>
      this.isOpen(place) ? 0 : flag ? FLAGGED : UNTOUCHED,
    );
    return { mines: [...mines], clues: clues && [...clues], salt, cells, deduced, fatal, guesses, unjudged };
  }

  get over() {
    return this.fatal >= 0 || this.left === 0;
  }

  // What a mine counter shows: it believes every flag.
  get minesLeft() {
    return this.mineCount - sum(this.flagged);
  }

  isOpen(place) {
    return this.logic.shown[place] >= 0;
  }

  flag(place) {
    if (!this.over && !this.isOpen(place)) this.flagged[place] ^= 1;
  }

  // The layouts that the player cannot tell apart, or null if they are too many to count.
  get layouts() {
    if (this.counted === undefined) this.counted = this.count(layoutsGiven);
    return this.counted;
  }

  count(counter) {
    const { board, logic } = this;
    const layouts = board.data.countable && counter(board, logic.known, (cell) => logic.clueAt(cell));
    return layouts?.total ? layouts : null;
  }

  get bestPlay() {
    const { board, layouts } = this;
    if (!layouts) return null;
    const play = BestPlay.of(board, layouts, (place) => this.isOpen(place));
    return play ?? (board.construction === "pp" && board.peeks.size ? new BetOnOutput(board, layouts) : null);
  }

  get unopened() {
    return [...this.mines.keys()].filter((place) => !this.isOpen(place));
  }

  // Settles all that the open cells prove. `onSettled(place)` may open a cell, and so prove more.
  deduce(onSettled) {
    const { logic } = this;
    this.deduced = true;
    do {
      logic.conclude(onSettled);
      const layouts = this.layouts ?? this.count(layoutsBesideClues);
      for (const place of layouts ? logic.known.keys() : []) {
        const safety = logic.known[place] === UNKNOWN && layouts.safety(place);
        if (safety.isCertain || safety.isImpossible)
          logic.learn(place, Number(safety.isImpossible), onSettled);
      }
    } while (logic.pending.length);
  }

  // Opens and flags all that logic proves.
  followLogic() {
    const { known } = this.logic;
    const follow = (place) => {
      if (known[place] === 1) this.flagged[place] = 1;
      else if (known[place] === 0 && !this.isOpen(place)) this.reveal(place);
    };
    if (this.over) return;
    this.logic.conclude();
    known.forEach((_, place) => follow(place));
    this.deduce(follow);
  }

  // What can be said of opening a place, in words that can be saved. It never looks at the hidden mines.
  // `proof` is "safe", "mine", "guess", or "none" if the page cannot tell.
  verdict(place) {
    const { logic } = this;
    logic.conclude();
    if (logic.known[place] === UNKNOWN) this.deduce();
    if (logic.known[place] !== UNKNOWN) return { proof: logic.known[place] ? "mine" : "safe" };
    const { layouts, bestPlay } = this;
    if (!layouts) return { proof: "none" };
    const [safety, safest] = [place, safestOf(this.unopened, layouts)].map((one) => layouts.safety(one));
    const wins = bestPlay?.chanceAfter(place);
    return {
      proof: "guess",
      safety: `${safety}`,
      safest: safest.exceeds(safety) ? `${safest}` : null,
      wasNeedless: safest.isCertain,
      wins: wins && `${wins}`,
      best: wins && bestPlay.chance.exceeds(wins) ? `${bestPlay.chance}` : null,
    };
  }

  // Opens some places, even if they are flagged. Returns the verdict on the last that was not proved safe.
  open(places) {
    let told = null;
    for (const place of places) {
      if (this.over || this.isOpen(place)) continue;
      const verdict = this.verdict(place);
      if (!told || verdict.proof !== "safe") told = verdict;
      this.guesses += verdict.proof === "guess";
      this.unjudged += verdict.proof === "none";
      if (this.mines[place]) this.fatal = place;
      else this.cascade(place);
    }
    return told;
  }

  // Opens a safe place, and the neighbours of any clue that proves them all safe.
  cascade(start) {
    const { board } = this;
    const waiting = [start];
    for (const place of waiting) {
      if (this.isOpen(place)) continue;
      const cell = board.covered[place];
      if (board.rule.cascades(cell, this.reveal(place)))
        waiting.push(...board.placesOf(board.rule.neighbours(cell)));
    }
  }

  // The places that a chord opens: those that a clue sees, if the flags leave it no other mine.
  chorded(cell) {
    const { board, logic } = this;
    const supposed = (other) => {
      const place = board.placeOf[other];
      if (!(place >= 0)) return Number(board.cells[other] === FLAG);
      return this.isOpen(place) ? 0 : this.flagged[place] || UNKNOWN;
    };
    const code = logic.clueAt(cell);
    const rest = code < 0 ? [] : board.rule.sees(cell).filter((other) => supposed(other) === UNKNOWN);
    return rest.length && board.rule.clears(cell, code, rest, supposed) ? board.placesOf(rest) : [];
  }

  // The code that a safe place shows once it is opened.
  clueUnder(place) {
    const { board } = this;
    if (this.clues) return this.clues[place];
    const codes = board.rule.shows(board.covered[place], (cell) => board.isMine(cell, this.mines));
    return codes.length > 1 ? new Random(this.salt + place).pick(codes) : codes[0];
  }

  reveal(place) {
    const code = this.clueUnder(place);
    this.logic.see(place, code);
    this.counted = undefined;
    this.flagged[place] = 0;
    this.left--;
    return code;
  }
}
