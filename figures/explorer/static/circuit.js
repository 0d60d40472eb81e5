// The formula and the schematic, which follow the values of the signals.

// How much heavier a wire of the schematic is while it carries 1.
const HEAVY = 2.6;

// Each literal's value, 0, 1 or UNKNOWN, from those of the inputs.
function evaluate(gates, inputs) {
  const values = [];
  const add = (value) => values.push(value, value === UNKNOWN ? UNKNOWN : 1 - value);
  [0, ...inputs].forEach(add);
  for (let at = 0; at < gates.length; at += 3) {
    const [isXor, left, right] = [gates[at], values[gates[at + 1]], values[gates[at + 2]]];
    if (!isXor && (left === 0 || right === 0)) add(0);
    else if (left === UNKNOWN || right === UNKNOWN) add(UNKNOWN);
    else add(isXor ? left ^ right : 1);
  }
  return values;
}

// The values of signals and wires, as a mode shows them.
class Reading {
  constructor(board, signals, mode) {
    Object.assign(this, { board, mode, inputs: new Map(), outputs: new Map() });
    for (const signal of signals)
      (["output", "target"].includes(signal.role) ? this.outputs : this.inputs).set(signal.name, signal);
  }

  input(name) {
    return this.inputs.has(name) ? this.mode.value(this.inputs.get(name)) : UNKNOWN;
  }

  output(name) {
    return this.outputs.has(name) ? this.mode.value(this.outputs.get(name)) : UNKNOWN;
  }

  literal(literal) {
    const { board } = this;
    const place = board.wires[literal >> 1]?.places[0];
    const mine = place === undefined ? UNKNOWN : this.mode.mineAt(board.covered[place]);
    return mine === UNKNOWN ? UNKNOWN : mine ^ ((board.literals[place] ^ literal) & 1);
  }
}

class Schematic {
  constructor({ inputs, outputs, carried }, gates) {
    Object.assign(this, { inputs, outputs, carried, gates });
    // It shrinks to fit the panel while it stays legible, and past that it scrolls.
    const picture = byId("circuit").querySelector("svg");
    const natural = picture.width.baseVal.value;
    Object.assign(picture.style, { minWidth: `${0.7 * natural}px`, maxWidth: `${1.4 * natural}px` });
    this.wires = Array.from(byId("circuit").querySelectorAll("[class^=literal-]"), (path) => ({
      path,
      literal: Number(path.getAttribute("class").slice("literal-".length)),
      width: Number(path.getAttribute("stroke-width")),
    }));
  }

  // A wire that is also on the board has the value that it has there, even if its inputs are not known.
  follow(reading) {
    const values = evaluate(this.gates, this.inputs.map(reading.input, reading));
    const read = (literal, value) => {
      if (value !== UNKNOWN) [values[literal], values[literal ^ 1]] = [value, 1 - value];
    };
    for (const [name, literal] of this.outputs) read(literal, reading.output(name));
    for (const [literal, onBoard] of this.carried) read(literal, reading.literal(onBoard));
    for (const { path, literal, width } of this.wires) {
      path.style.strokeWidth = values[literal] === 1 ? HEAVY * width : width;
      path.style.strokeDasharray = values[literal] === UNKNOWN ? `${width} ${3 * width}` : "";
    }
  }
}

class Formula {
  constructor({ prefix, inputs, outputs }, gates) {
    Object.assign(this, { inputs, outputs, gates, terms: [] });
    if (prefix) element(byId("formula"), "div", prefix);
    for (const output of outputs) if (output.terms) this.write(output);
  }

  write({ label, terms, required }) {
    const line = element(byId("formula"), "div", `${label} = `);
    terms.forEach(([literal, text], index) => {
      if (index) line.append(" ∧ ");
      const span = element(line, "span", text, { className: "term" });
      if (required === 1) this.terms.push({ span, literal });
    });
  }

  follow(reading) {
    this.values = evaluate(this.gates, this.inputs.map(reading.input, reading));
    for (const { span, literal } of this.terms)
      span.className = `term ${["bad", "good", ""][this.values[literal]]}`;
  }

  valueOf(name) {
    return this.values[this.outputs.find((output) => output.name === name)?.literal] ?? UNKNOWN;
  }

  get hasRequirements() {
    return this.outputs.some(({ required }) => required !== null);
  }

  // A sentence on the clauses or outputs that lack their required values. It is empty if none does.
  failures() {
    const failed = this.outputs.filter(
      ({ literal, required }) => this.values[literal] === 1 - (required ?? NaN),
    );
    const clauses = failed
      .flatMap(({ terms, required }) => (required === 1 && terms?.length > 1 ? terms : []))
      .filter(([literal]) => this.values[literal] === 0)
      .map(([, text]) => text);
    if (clauses.length === 1) return `The clause ${clauses[0]} fails.`;
    if (clauses.length) return `The clauses ${listed(clauses, 2)} fail.`;
    const wrong = failed.map(({ label, required }) => `${label} must be ${required}, but is ${1 - required}`);
    return wrong.length ? `The output ${listed(wrong, 2)}.` : "";
  }
}
