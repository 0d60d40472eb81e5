// The key: a sample of each mark that this board has, with its meaning.

const SAMPLE_PIXELS = 64;

// Adds a cell to the key. `wedge` has the marks that are drawn on it.
function explain(words, { face = COVERED, literal = -1, wedge = [], kind = { ...DATA.kinds[0], wedge } }) {
  const item = element(byId("key"), "li", "");
  const sprite = drawSprite(SAMPLE_PIXELS, kind, face, literal, false);
  const sample = element(item, "canvas", "", {
    width: sprite.width,
    height: sprite.height,
    ariaHidden: true,
  });
  sample.getContext("2d").drawImage(sprite, 0, 0);
  item.append(words);
}

function explainRing(words, stroke) {
  explain(words, { wedge: [{ path: circle(44), stroke, width: 11 }] });
}

function explainWire(wired) {
  const literal = primeOf(wired) ? wired ^ 1 : wired;
  const x = written(literal);
  explain(`A covered cell that is a mine just when ${x} is 1. Each signal has a colour and a letter.`, {
    literal,
  });
  const afar = "In Explore, from afar, a wire that carries 1 is darker.";
  explain(`${x}′ is a mine just when ${x} is 0. ${afar}`, { literal: literal ^ 1 });
}

function showKey() {
  const empty = SIGNS[0].length ? "" : " An empty cell is a 0.";
  const face = Math.max(DATA.clues.indexOf("2"), 0);
  explain(`An open cell. Point at it to see which cells it counts.${empty}`, { face });
  if (DATA.cells.includes(BLANK)) explain("An open cell that tells nothing.", { face: BLANK });
  const shades = new Map(DATA.kinds.filter(({ shade }) => shade).map((kind) => [kind.shade, kind]));
  for (const kind of shades.values())
    explain(shades.size > 1 ? "A kind of cell that the rule treats differently." : "A coloured cell.", {
      kind,
    });
  explain(DATA.isOrdinary ? "A flag marks a mine." : "A flag is a mine in every layout.", { face: FLAG });
  const named = DATA.signals.map(({ cell }) => LITERALS[cell]);
  const wired = named.find((literal) => literal > 1) ?? DATA.literals.find((literal) => literal >= 0);
  if (wired !== undefined) explainWire(wired);
  const inner = "A grey covered cell follows no single signal, like those inside a gate.";
  explain(DATA.isOrdinary ? "A covered cell." : inner, {});
  explain("A mine in the layout shown.", { face: MINE });
  const wedge = [{ path: DATA.kinds[0].outline, stroke: INK, width: 22 }];
  if (DATA.signals.length) explain("A black frame is the cell of a signal in the list.", { wedge });
  const peek = "A peek cell, which may be a mine. If it is safe, its number gives away another wire.";
  if (PEEKS.size) explainRing(peek, THEME.accent);
  if (DATA.netlist?.ties.length) explainRing("A red ring is round a gadget that no mines can fit.", ALARM);
  if (modes.unfold) explainRing("A green ring is round the first click.", START);
  if (!modes.play) return;
  explainRing("In a game, a green ring is round a cell that is provably safe.", START);
  explainRing("An orange ring is round the guess that a hint suggests.", GUESS);
  explain("A flag that was wrong, shown once a game is lost.", { face: WRONG });
}
