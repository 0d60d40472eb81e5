// The outlines of a board's gadgets, each under its name.

const OUTLINE_COLOUR = "#24415f";
// Sizes of a cell, in pixels, from which outlines and their names are drawn.
const SMALLEST_OUTLINED = 3;
const SMALLEST_NAMED = 11;
const NAME_HEIGHT = 14;

// A part's outline is {edges, box}, about the centre of its origin. Its shape has one for each kind of origin.
function drawOutlines(view) {
  const { board, pen, scale } = view;
  if (scale < SMALLEST_OUTLINED) return;
  const names = [];
  pen.beginPath();
  for (const { shape, origin } of board.parts) {
    const outline = shape.outlines[board.kind(...board.position(origin))];
    if (!outline) continue;
    const [x, y] = view.toScreen(origin);
    const onScreen = (length, index) => (index % 2 ? y : x) + length * scale;
    const [left, top, right, bottom] = outline.box.map(onScreen);
    if (right < 0 || bottom < 0 || left > view.width || top > view.height) continue;
    for (const edge of outline.edges) {
      const [startX, startY, endX, endY] = edge.map(onScreen);
      pen.moveTo(startX, startY);
      pen.lineTo(endX, endY);
    }
    names.push({ words: shape.title, left, top, right, isMinor: shape.isMinor });
  }
  Object.assign(pen, { strokeStyle: OUTLINE_COLOUR, lineWidth: Math.min(scale / 10, 1.6) }).stroke();
  if (scale >= SMALLEST_NAMED) drawNames(view, names);
}

// A name stands on its outline's upper edge, between two rows of numbers. Bends are named only close up.
function drawNames({ pen, scale }, names) {
  pen.font = `${scale < COMFORTABLE ? 10 : 11}px system-ui, sans-serif`;
  const height = scale < COMFORTABLE ? NAME_HEIGHT - 3 : NAME_HEIGHT;
  for (const { words, left, top, right, isMinor } of names) {
    const width = pen.measureText(words).width + 6;
    if (isMinor && scale < COMFORTABLE) continue;
    const start = (left + right - width) / 2;
    pen.beginPath();
    pen.roundRect(start, top - height / 2, width, height, 3);
    Object.assign(pen, { fillStyle: OUTLINE_COLOUR }).fill();
    Object.assign(pen, { fillStyle: "#fff" }).fillText(words, start + 3, top + 3.5);
  }
}
