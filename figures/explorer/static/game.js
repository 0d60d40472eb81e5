// One game against a hidden layout.

class Game {
  constructor(board, mines) {
    Object.assign(this, { board, mines, logic: new Logic(board), fatal: -1 });
    this.flagged = new Uint8Array(mines.length);
    this.mineCount = mines.reduce((sum, mine) => sum + mine, 0);
    // The safe cells that are still covered.
    this.left = mines.length - this.mineCount;
  }

  get over() {
    return this.fatal >= 0 || this.left === 0;
  }

  // What a mine counter shows: it believes every flag.
  get minesLeft() {
    return this.mineCount - this.flagged.reduce((sum, flag) => sum + flag, 0);
  }

  isOpen(place) {
    return this.logic.shown[place] >= 0;
  }

  flag(place) {
    if (!this.over && !this.isOpen(place)) this.flagged[place] ^= 1;
  }

  // Opens a cell even if it is flagged, and all around any zero.
  open(place) {
    const waiting = [place];
    for (const next of waiting) {
      if (this.over || this.isOpen(next)) continue;
      if (this.mines[next]) this.fatal = next;
      else if (this.reveal(next) === 0) waiting.push(...this.board.placesAround(this.board.covered[next]));
    }
  }

  // Opens a number's unflagged neighbours, if it has as many flags as it says. Returns whether it has.
  chord(cell) {
    if (this.logic.number(cell) !== this.board.minesAround(cell, this.flagged)) return false;
    for (const place of this.board.placesAround(cell)) if (!this.flagged[place]) this.open(place);
    return true;
  }

  // Opens and flags all that logic proves.
  followLogic() {
    const { known } = this.logic;
    const follow = (place) => {
      if (known[place] === 1) this.flagged[place] = 1;
      else if (known[place] === 0 && !this.isOpen(place)) this.reveal(place);
    };
    if (this.over) return;
    known.forEach((_, place) => follow(place));
    this.logic.conclude(follow);
  }

  reveal(place) {
    const number = this.board.minesAround(this.board.covered[place], this.mines);
    this.logic.see(place, number);
    this.flagged[place] = 0;
    this.left--;
    return number;
  }
}
