// The list of signals, each with its value and a switch or two bets.

const HEADINGS = {
  port: "Ports: where its wires leave it",
  input: "Inputs",
  choice: "Your choices (∃)",
  random: "Coins, thrown by chance",
  coin: "The last coin",
  output: "Outputs",
  target: "The signal in question",
  share: "Shares",
  wire: "The construction’s other free wires",
};
const ABOUT_SHARES =
  "A coin is the XOR of its shares, one behind each earlier choice, so it stays hidden until all of those are " +
  "made. An unfair coin does that for each bit of a number. The result is the last coin if the goal holds, and else 0.";
// More rows than this are set in columns.
const MANY_ROWS = 10;

class SignalList {
  // `actions` has find, toggle and bet.
  constructor({ signals, betRoles }, board, actions) {
    Object.assign(this, { board, actions, rows: [] });
    // What the first bet is made on comes first.
    for (const role of new Set([...(betRoles?.[0] ?? []), ...Object.keys(HEADINGS)])) {
      const group = signals.filter((signal) => signal.role === role);
      if (!group.length) continue;
      const folded = role === "share" || role === "wire";
      const section = element(byId("signals"), folded ? "details" : "section", "", { id: `${role}s` });
      element(section, folded ? "summary" : "h2", HEADINGS[role]);
      if (role === "share") element(section, "small", ABOUT_SHARES);
      const compact = group.length > MANY_ROWS && role !== "share";
      const list = element(section, "div", "", { className: compact ? "rows many" : "rows" });
      // Columns are as wide as the longest name needs.
      list.style.setProperty(
        "--letters",
        group.reduce((most, { label }) => Math.max(most, label.length), 0),
      );
      this.rows.push(...group.map((signal) => this.addRow(list, signal, compact)));
    }
  }

  addRow(list, signal, compact) {
    const { name, label, colour } = signal;
    const row = element(list, "div", "", { className: "signal" });
    const note = [signal.note, this.abbreviation(signal)].filter(Boolean).join("; ");
    const title = note ? `${label}: ${note}` : label;
    const finder = element(row, "button", label, { className: "name", title, ariaLabel: `Find ${name}` });
    finder.style.borderColor = colour;
    finder.onclick = () => this.actions.find(signal);
    finder.disabled = signal.cell < 0;
    element(row, "small", compact ? "" : note);
    const bet = (value) =>
      element(row, "button", `bet ${value}`, {
        className: "bet",
        ariaLabel: `Bet ${name} = ${value}`,
        onclick: () => this.actions.bet(signal, value),
      });
    const onclick = () => this.actions.toggle(signal);
    return {
      signal,
      bets: [0, 1].map(bet),
      toggle: element(row, "button", "", { role: "switch", ariaLabel: name, onclick }),
      output: element(row, "output", "", { ariaLabel: `Value of ${name}`, ariaLive: "off" }),
    };
  }

  // How the cells write a signal, if not by its name.
  abbreviation({ name, cell }) {
    const literal = this.board.literalAt(cell);
    if (literal < 0) return "";
    const written = this.board.written(literal);
    return [name, `x${name}`].includes(written) ? "" : `written ${written} in the cells`;
  }

  // Shows each signal as a mode has it, and returns their tags for the board.
  show(mode) {
    const [focused, offered] = [document.activeElement, new Set(mode.bets)];
    const tags = this.rows.map(({ signal, bets, toggle, output }) => {
      const value = mode.value(signal);
      const words = value === UNKNOWN ? "?" : String(value);
      Object.assign(toggle, {
        textContent: words,
        ariaChecked: value === 1,
        hidden: !(mode.toggle && signal.free),
      });
      Object.assign(output, { textContent: words, hidden: !toggle.hidden });
      bets.forEach((bet, bit) => (bet.hidden = !offered.has(signal) || mode.placeToBet(signal, bit) < 0));
      return { cell: signal.cell, colour: signal.colour, words: `${signal.label} = ${words}` };
    });
    // A bet that has been made is hidden, which would drop the keyboard's place.
    if (focused?.hidden && focused.matches(".bet"))
      (document.querySelector(".bet:not([hidden])") ?? byId("deal")).focus();
    return tags.filter(({ cell }) => cell >= 0);
  }
}
