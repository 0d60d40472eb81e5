// Best play, where a position has few enough layouts to list. A move that can show only one clue may be put
// off to the end, so only the cells that tell something are tried. That needs one total for all layouts.

const MOST_LISTED = 2n ** 14n;
const MOST_VARIABLES = 1000;
const MOST_STEPS = 2e7;
const MINED = -1;

// Best play in a game whose layouts are counted, or null where it cannot be worked out. It has the `chance` of
// winning, a best `move` if one tells anything, and the `chanceAfter(cell)` of a player who opens that first.
function bestPlayIn({ board, layouts, unopened }) {
  const isFair = (DATA.balanced || board.total !== null) && (DATA.silent || !DATA.givesChoice);
  const isSmall = layouts.total <= MOST_LISTED && layouts.order.length <= MOST_VARIABLES;
  const telling = unopened.filter((cell) => tells(cell) && !layouts.safety(cell).isImpossible);
  const canSearch =
    isFair && isSmall && !layouts.loose.length && (DATA.silent || telling.length <= FEW_CELLS);
  const search = canSearch && new PlaySearch(layouts.list(), telling);
  if (search.chance) return search;
  if (DATA.construction !== "pp" || !PEEKS.size) return null;
  // On a pp board of any size a right bet on the output wins, and nothing else wins more.
  const move = layouts.safestOf([...PEEKS.keys()]);
  const chanceAfter = (cell) => (LITERALS[cell] >> 1 === LITERALS[move] >> 1 ? layouts.safety(cell) : null);
  return { move, chance: layouts.safety(move), chanceAfter };
}

class PlaySearch {
  constructor(layouts, telling) {
    Object.assign(this, { layouts, telling, remembered: new Map() });
    // For each telling cell, what it shows in each layout.
    const shownBy = (cell) => layouts.map((mineAt) => (mineAt(cell) ? MINED : codesOf(cell, mineAt)[0]));
    this.columns = telling.map(shownBy);
    this.chance = this.chanceIn([...layouts.keys()]);
  }

  // The share of all layouts that best play wins out of some. It is null if that takes too long to tell.
  chanceIn(some) {
    this.steps = 0;
    const won = this.won(some);
    return Number.isNaN(won) ? null : new Chance(won, this.layouts.length);
  }

  chanceAfter(cell) {
    const safe = [...this.layouts.keys()].filter((layout) => !this.layouts[layout](cell));
    return this.chanceIn(safe);
  }

  get move() {
    return this.telling.find((cell) => this.chanceAfter(cell)?.part === this.chance.part);
  }

  won(some) {
    if (some.length < 2) return some.length;
    const key = String.fromCharCode(...some);
    if (!this.remembered.has(key)) this.remembered.set(key, this.search(some));
    return this.remembered.get(key);
  }

  search(some) {
    const guesses = [];
    const wonInAll = (groups) => sum([...groups.values()].map(this.won, this));
    for (const column of this.columns) {
      if ((this.steps += some.length + 10) > MOST_STEPS) return NaN;
      const groups = Map.groupBy(some, (layout) => column[layout]);
      const isRisky = groups.delete(MINED);
      if (groups.size < 2) continue;
      // A safe cell that tells something can do no harm.
      if (!isRisky) return wonInAll(groups);
      guesses.push(groups);
    }
    return Math.max(1, ...guesses.map(wonInAll));
  }
}
