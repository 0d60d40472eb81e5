// What the page says of a move. Each claim comes from the verdict that was made before it.

// `subject` names the move, such as "Your bet f = 0".
function onSurviving(subject, verdict) {
  if (verdict.proof === "safe") return `${subject} was provably safe.`;
  if (verdict.proof === "none") return `${subject} was safe, though this page had no proof of that.`;
  return `${subject} was a lucky guess, safe with chance ${verdict.safety}. ${onGuess(verdict)}`;
}

function onLosing(subject, verdict) {
  if (verdict.proof === "mine") return `${subject} opened a cell that was provably a mine.`;
  if (verdict.proof !== "guess") return `${subject} opened a mine.`;
  return `${subject} opened a mine. It was safe with chance ${verdict.safety}. ${onGuess(verdict)}`;
}

// How a guess compares with the other moves. The safest need not be the best, so the two are kept apart.
function onGuess({ wasNeedless, wins, best, safest }) {
  if (wins && best) return `It was not a best move: it wins with chance ${wins}, and the best with ${best}.`;
  if (wasNeedless) return "Another cell was provably safe.";
  if (wins) return `It was a best move: it wins with chance ${wins}.`;
  return safest ? `The safest cell's chance was ${safest}.` : "No cell was safer.";
}

function onWinning({ guesses, unjudged }) {
  if (unjudged) return "You won.";
  return guesses
    ? `You won, after ${guesses} ${guesses > 1 ? "guesses" : "guess"}.`
    : "You won by logic alone.";
}

// `next` is the first signal on which a bet is offered.
function onTurn(next) {
  const { label, role } = next;
  if (role === "choice") return `Your turn: choose ${label}, by betting on its value.`;
  if (role === "coin")
    return `The goal was missed, so the last coin is not shown. Your turn: bet on ${label}.`;
  if (role === "target") return `Is any move sure to be safe? Open a cell, or bet on ${label}.`;
  const opening =
    role === "output" ? `Your turn: bet on ${label}.` : "Open every safe cell, or bet on a signal.";
  return `${opening} A bet opens a cell that is safe only if you are right.`;
}

// The move that a hint suggests, as {place, isSafe, words}. It has no place if the page knows of none.
function hintFor(game) {
  const { board } = game;
  game.deduce();
  const at = (place) => board.address(board.covered[place]);
  const proved = game.unopened.filter((place) => game.logic.known[place] === 0);
  const safe = proved.find((place) => board.peeks.has(board.covered[place])) ?? proved[0];
  if (safe !== undefined)
    return { place: safe, isSafe: true, words: `The cell ${at(safe)}, in the green ring, is provably safe.` };
  const { layouts, bestPlay } = game;
  if (!layouts)
    return { words: "This page finds no safe cell, but the position is too large for it to be sure." };
  const best = bestPlay?.move;
  const place = best ?? safestOf(game.unopened, layouts);
  const literal = board.literals[place];
  const bet =
    literal > 1 ? `, a bet that ${board.name(literal).full} = ${Number(board.isPrimed(literal))}` : "";
  const choice = `${best === undefined ? "The safest" : "A best"} guess is ${at(place)}, in the orange ring${bet}`;
  return {
    place,
    words: `No cell is provably safe. ${choice}. It is safe with chance ${layouts.safety(place)}.`,
  };
}
