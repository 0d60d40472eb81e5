// The cells: where they lie, and what the rule says of them. No other script knows what a clue means.
//
// A cell is y * width + x, or -1 off the board. Its state is one of these three, or the code of its clue.
const { BLANK, COVERED, FLAG } = DATA.states;
// `values` have an entry for each cell: 1 for a mine, 0 for none, or this.
const UNKNOWN = 2;

// The board's columns and rows. A gadget's picture may begin further in.
const [FIRST_X, FIRST_Y, COLUMNS, ROWS] = DATA.bounds;

function cellOf(x, y) {
  const isInside = x >= FIRST_X && y >= FIRST_Y && x < FIRST_X + COLUMNS && y < FIRST_Y + ROWS;
  return isInside ? y * DATA.width + x : -1;
}

function position(cell) {
  return [cell % DATA.width, Math.floor(cell / DATA.width)];
}

// A cell as the command line writes it.
function address(cell) {
  const [x, y] = position(cell);
  return `${x - DATA.shift[0]},${y - DATA.shift[1]}`;
}

// A cell's shape, and the tables of the rule there.
function kindOf(cell) {
  const [x, y] = position(cell);
  const [columns, rows] = DATA.period;
  return DATA.kinds[(y % rows) * columns + (x % columns)];
}

function centreOf(cell) {
  const { shift } = kindOf(cell);
  return position(cell).map((length, axis) => length * DATA.pitch[axis] + shift[axis]);
}

function stepsFrom(cell, steps) {
  const [x, y] = position(cell);
  return steps.map(([dx, dy]) => cellOf(x + dx, y + dy));
}

// The cells on the board that a cell's clue "sees", that are its "neighbours", or that are "near": those
// that it reads or is read by, in a clue or a forbidden pattern.
function around(cell, relation) {
  const [x, y] = position(cell);
  const found = [];
  for (const step of kindOf(cell)[relation]) {
    const other = cellOf(x + step[0], y + step[1]);
    if (other >= 0) found.push(other);
  }
  return found;
}

// Some cells and all that are near them, once each.
function withNear(cells) {
  if (cells.length === 1) return [cells[0], ...around(cells[0], "near")];
  const found = new Set(cells);
  for (const cell of cells) for (const other of around(cell, "near")) found.add(other);
  return [...found];
}

// The codes that a cell may show if it is safe. Bit i of a pattern is the mine on the i-th of some cells.
function codesOf(cell, mineAt) {
  const { sees, shows } = kindOf(cell);
  const bits = stepsFrom(cell, sees).map((seen, index) => (seen < 0 ? 0 : mineAt(seen) << index));
  return shows[sum(bits)];
}

function rowsOf(steps, isAllowed) {
  const patterns = [...Array(2 ** steps.length).keys()].filter(isAllowed);
  return patterns.map((pattern) => steps.map((_, index) => (pattern >> index) & 1));
}

// A constraint is {cells, rows}, where each row is one way to put mines on the cells. A gadget is one too.
function clueAt(cell, code) {
  const kind = kindOf(cell);
  kind.rows ??= [];
  kind.rows[code] ??= rowsOf(kind.sees, (pattern) => kind.shows[pattern].includes(code));
  return { cells: stepsFrom(cell, kind.sees), rows: kind.rows[code] };
}

// All that must hold round a cell in this state.
function constraintsAt(cell, state) {
  const constraints = state < BLANK ? [clueAt(cell, state)] : [];
  for (const ban of kindOf(cell).bans) {
    if (stepsFrom(cell, ban.inside).includes(-1)) continue;
    if (stepsFrom(cell, ban.outside).some((other) => other >= 0)) continue;
    ban.rows ??= rowsOf(ban.steps, (pattern) => ban.allowed[pattern]);
    constraints.push({ cells: stepsFrom(cell, ban.steps), rows: ban.rows });
  }
  return constraints;
}

function rowsFitting({ cells, rows }, values) {
  let fitting = rows;
  for (let index = 0; index < cells.length; index++) {
    const value = cells[index] < 0 ? 0 : values[cells[index]];
    if (value !== UNKNOWN) fitting = fitting.filter((row) => row[index] === value);
  }
  return fitting;
}

// Whether a clue proves some cells safe, given `valueOf` each cell that it sees.
function clears(cell, code, others, valueOf) {
  const clue = clueAt(cell, code);
  const values = Object.fromEntries(around(cell, "sees").map((seen) => [seen, valueOf(seen)]));
  const rows = rowsFitting(clue, values);
  const isSafe = (other) => rows.every((row) => row[clue.cells.indexOf(other)] === 0);
  return rows.length > 0 && others.every(isSafe);
}

// Whether a clue by itself proves every neighbour safe, as a plain zero does.
function cascades(cell, code) {
  return clears(cell, code, around(cell, "neighbours"), () => UNKNOWN);
}
