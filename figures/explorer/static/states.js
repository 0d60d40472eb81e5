// A gadget's table of states: a row for each of its layouts, and a column for each letter and peek cell.

class StateTable {
  // `onPick(wires)` shows the layout in which the ports have these values.
  constructor({ board, data, dealer }, onPick) {
    const ports = data.signals.map(({ label, cell }) => ({ label, cell, primed: 0 }));
    const taken = new Set(data.signals.map(({ cell }) => board.literalAt(cell) >> 1));
    const inner = board.wires.flatMap(({ places: [place] }, node) => {
      const literal = board.literals[place];
      const [label, primed] = [board.name(literal).full, Number(board.isPrimed(literal))];
      return taken.has(node) ? [] : [{ label, cell: board.covered[place], primed }];
    });
    const [columns, peeks] = [[...ports, ...inner], [...board.peeks.keys()]];
    const table = byId("states").querySelector("table");
    const head = table.createTHead().insertRow();
    for (const label of [
      ...columns.map((column) => column.label),
      ...peeks.map((cell) => `peek ${board.address(cell)}`),
      "",
    ])
      element(head, "th", label, { scope: "col" });
    const body = table.createTBody();
    this.rows = dealer.listed.map((wires) => {
      const [row, { mines }] = [body.insertRow(), dealer.layout(wires)];
      for (const { cell, primed } of columns) element(row, "td", board.isMine(cell, mines) ^ primed);
      for (const cell of peeks) element(row, "td", shownBy(board, cell, mines));
      const values = ports.map(({ label }, port) => `${label} = ${wires[port]}`).join(", ");
      const button = element(row.insertCell(), "button", "Show", { ariaLabel: `Show ${values}` });
      row.onclick = () => onPick(wires);
      return { wires, button };
    });
    byId("states").hidden = !this.rows.length;
  }

  follow(layout) {
    for (const { wires, button } of this.rows) button.ariaPressed = wires.join() === layout?.wires.join();
  }
}

function shownBy(board, cell, mines) {
  const mineAt = (other) => board.isMine(other, mines);
  if (mineAt(cell)) return "mine";
  const texts = board.rule.shows(cell, mineAt).map((code) => board.rule.texts[code]);
  return `shows ${texts.join(" or ")}`;
}
