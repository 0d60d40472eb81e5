// The key: a sample of each mark that this board has, with its meaning.

const SAMPLE_PIXELS = 64;

function keyEntries(board, data) {
  const { theme } = data;
  const { rule } = board;
  const sample = rule.texts.indexOf("2");
  const empty = theme.signs.clues[0].length ? "" : " An empty cell is a 0.";
  const entries = [
    [{ state: Math.max(sample, 0) }, `An open cell. Point at it to see which cells it counts.${empty}`],
  ];
  if (board.cells.includes(BLANK)) entries.push([{ state: BLANK }, "An open cell that tells nothing."]);
  const shades = new Set(rule.kinds.map(({ shade }) => shade).filter(Boolean));
  for (const shade of shades)
    entries.push([
      { shade },
      shades.size > 1 ? "A kind of cell that the rule treats differently." : "A coloured cell.",
    ]);
  const fixedFlag = "A flag is a mine in every layout.";
  entries.push([{ state: FLAG }, data.wiring ? fixedFlag : "A flag marks a mine."]);
  const named = data.signals.map(({ cell }) => board.literalAt(cell));
  const wired = named.find((literal) => literal > 1) ?? board.literals.find((literal) => literal >= 0);
  if (wired !== undefined) {
    const literal = wired ^ Number(Boolean(board.name(wired).prime));
    const x = board.written(literal);
    entries.push(
      [
        { literal },
        `A covered cell that is a mine just when ${x} is 1. Each signal has a colour and a letter.`,
      ],
      [
        { literal: literal ^ 1 },
        `${x}′ is a mine just when ${x} is 0. In Explore, from afar, a wire that carries 1 is darker.`,
      ],
    );
  }
  const inner = "A grey covered cell follows no single signal, like those inside a gate.";
  entries.push(
    [{}, data.wiring ? inner : "A covered cell."],
    [{ face: MINE }, "A mine in the layout shown."],
  );
  if (data.signals.length)
    entries.push([{ frame: INK }, "A black frame is the cell of a signal in the list."]);
  if (board.peeks.size) {
    const peek = "A peek cell, which may be a mine. If it is safe, its number gives away another wire.";
    entries.push([{ ring: theme.accent }, peek]);
  }
  if (data.netlist?.ties.length)
    entries.push([{ ring: ALARM }, "A red ring is round a gadget that no mines can fit."]);
  if (data.unfolding) entries.push([{ ring: START }, "A green ring is round the first click."]);
  if (data.playable) {
    entries.push(
      [{ ring: START }, "In a game, a green ring is round a cell that is provably safe."],
      [{ ring: GUESS }, "An orange ring is round the guess that a hint suggests."],
      [{ face: WRONG }, "A flag that was wrong, shown once a game is lost."],
    );
  }
  return entries;
}

function showKey(board, data) {
  const sprites = new Sprites(board, data.theme);
  sprites.resize(SAMPLE_PIXELS);
  for (const [{ state = COVERED, shade = 0, face = PLAIN, literal = -1, ring, frame }, words] of keyEntries(
    board,
    data,
  )) {
    const item = element(byId("key"), "li", "");
    const sprite = sprites.get(0, shade, state, face, literal);
    const { width, height } = sprite;
    const pen = element(item, "canvas", "", { width, height, ariaHidden: true }).getContext("2d");
    pen.drawImage(sprite, 0, 0);
    Object.assign(pen, { strokeStyle: ring ?? frame ?? INK, lineWidth: width / 9 });
    if (frame) pen.strokeRect(0.05 * width, 0.05 * height, 0.9 * width, 0.9 * height);
    if (ring) pen.arc(width / 2, height / 2, 0.44 * Math.min(width, height), 0, 2 * Math.PI);
    pen.stroke();
    element(item, "span", words);
  }
}
