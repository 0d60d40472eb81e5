// The side panel: the signals, formula, circuit and table, which follow the mode; and the quiz.

// How much heavier a wire of the circuit is while it carries 1.
const HEAVY = 2.6;

// Gives each signal its row, with its value and a switch or two bets.
function listSignals() {
  return DATA.signals.map((signal) => {
    const { name, label, cell, role } = signal;
    const row = element(byId(`${role}s`), "div", "", { className: "signal" });
    const symbol = LITERALS[cell] >= 0 ? written(LITERALS[cell]) : name;
    const abbreviation = [name, `x${name}`].includes(symbol) ? "" : `written ${symbol} in the cells`;
    const note = [signal.note, abbreviation].filter(Boolean).join("; ");
    const title = note ? `${label}: ${note}` : label;
    const finder = element(row, "button", label, { className: "name", title, ariaLabel: `Find ${name}` });
    Object.assign(finder, { disabled: cell < 0, onclick: () => find(cell) });
    const wire = wireOf(LITERALS[cell] ?? -1);
    const colour = THEME.hues[wire?.hue]?.[0] ?? "#999999";
    finder.style.borderColor = colour;
    element(row, "small", note);
    const bet = (value) =>
      element(row, "button", `bet ${value}`, {
        className: "bet",
        ariaLabel: `Bet ${name} = ${value}`,
        onclick: () => mode.bet(signal, value),
      });
    return {
      signal,
      colour,
      bets: [0, 1].map(bet),
      toggle: element(row, "button", "", {
        role: "switch",
        ariaLabel: name,
        onclick: () => mode.toggle(signal),
      }),
      output: element(row, "output", "", { ariaLabel: `Value of ${name}`, ariaLive: "off" }),
    };
  });
}

const SIGNAL_ROWS = listSignals();

// Shows each signal as the mode has it, and returns their tags for the board.
function showSignals() {
  const focused = document.activeElement;
  const offered = new Set(mode.bets);
  const tags = SIGNAL_ROWS.map(({ signal, colour, bets, toggle, output }) => {
    const value = mode.value(signal);
    toggle.textContent = output.textContent = value === UNKNOWN ? "?" : value;
    toggle.ariaChecked = value === 1;
    output.hidden = Boolean(mode.toggle && signal.free);
    toggle.hidden = !output.hidden;
    bets.forEach((bet, bit) => (bet.hidden = !offered.has(signal) || cellToBet(signal, bit) < 0));
    return { cell: signal.cell, colour, words: `${signal.label} = ${output.textContent}` };
  });
  // A bet that has been made is hidden, which would drop the keyboard's place.
  if (focused?.hidden && focused.matches(".bet"))
    (document.querySelector(".bet:not([hidden])") ?? byId("deal")).focus();
  return tags.filter(({ cell }) => cell >= 0);
}

// The value in the mode of the signal with this index, if there is one.
function signalValue(index) {
  return index === null ? UNKNOWN : mode.value(DATA.signals[index]);
}

// Colours the terms that must be true, and returns the value of each literal of the formula.
function showFormula({ gates, inputs }) {
  const values = evaluate(gates, inputs.map(signalValue));
  for (const term of all(".required span"))
    term.className = ["bad", "good", ""][values[term.dataset.literal]];
  return values;
}

// The circuit shrinks to fit the panel while it stays legible, and past that it scrolls.
for (const { style, width } of all("#circuit svg"))
  Object.assign(style, {
    minWidth: `${0.7 * width.baseVal.value}px`,
    maxWidth: `${1.4 * width.baseVal.value}px`,
  });

// A wire that is also on the board has the value that it has there, even if its inputs are not known.
function showCircuit({ gates, inputs, outputs, carried }) {
  const values = evaluate(gates, inputs.map(signalValue));
  const read = (literal, value) => {
    if (value !== UNKNOWN) [values[literal], values[literal ^ 1]] = [value, 1 - value];
  };
  for (const [literal, index] of outputs) read(literal, signalValue(index));
  for (const [literal, cell] of carried) read(literal, mode.mineAt(cell));
  for (const path of all("#circuit [class^=literal-]")) {
    const value = values[path.getAttribute("class").slice("literal-".length)];
    const width = path.getAttribute("stroke-width");
    path.style.strokeWidth = value === 1 ? HEAVY * width : width;
    path.style.strokeDasharray = value === UNKNOWN ? `${width} ${3 * width}` : "";
  }
}

// Marks the row of a gadget's table that has these mines.
function showCase(mines) {
  all("#states button").forEach((button, index) => {
    button.ariaPressed = DATA.cases[index].mines.join() === mines?.join();
    button.closest("tr").onclick = () => exploring.show(DATA.cases[index]);
  });
}

// The page's question: the reader answers it, or gives up, and is then shown the answer and why.
class Quiz {
  constructor() {
    this.buttons = all("#replies button");
    this.buttons.forEach((button, index) => {
      button.onclick = () => {
        this.restore(index);
        byId("answer").focus();
      };
    });
    byId("witness")?.addEventListener("click", () => exploring.show(DEALER.layout(DATA.witness)));
  }

  saved() {
    return this.picked;
  }

  restore(picked) {
    this.picked = picked;
    this.buttons.forEach((button, index) => (button.ariaPressed = index === picked));
    const mark = this.buttons[picked].value;
    Object.assign(byId("mark"), {
      textContent: { good: "Right.", bad: "Not so." }[mark] ?? "",
      className: mark,
    });
    byId("answer").hidden = false;
  }
}
