// The outlines of a board's gadgets, each under its name.

const OUTLINE_COLOUR = "#24415f";
// Sizes of a cell, in pixels, from which outlines and their names are drawn.
const SMALLEST_OUTLINED = 4;
const SMALLEST_NAMED = 11;
const NAME_HEIGHT = 13;

// Each edge is two points, and the box is left, top, right and bottom.
async function loadOutline(text) {
  const lengths = [...(await unpack(text, Float32Array))];
  const edges = Array.from({ length: lengths.length / 4 }, (_, edge) =>
    lengths.slice(4 * edge, 4 * edge + 4),
  );
  const [xs, ys] = [0, 1].map((axis) => lengths.filter((_, index) => index % 2 === axis));
  return { edges, box: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] };
}

// The outlines that are on the screen: {edges, box} in pixels, with their shapes. A shape has an outline
// for each kind of cell at which it stands, about the centre of that cell.
function outlinesInView(view) {
  const { board, scale } = view;
  const [originX, originY] = view.toBoard(0, 0);
  const found = [];
  for (const { shape, outline, centre } of scale < SMALLEST_OUTLINED ? [] : board.parts) {
    if (!outline) continue;
    const [x, y, box] = [(centre[0] - originX) * scale, (centre[1] - originY) * scale, outline.box];
    if (x + box[2] * scale < 0 || x + box[0] * scale > view.width) continue;
    if (y + box[3] * scale < 0 || y + box[1] * scale > view.height) continue;
    const inPixels = (lengths) => lengths.map((length, index) => (index % 2 ? y : x) + length * scale);
    found.push({ shape, box: inPixels(box), edges: outline.edges.map(inPixels) });
  }
  return found;
}

function drawOutlines({ pen, scale }, outlines) {
  pen.beginPath();
  for (const [startX, startY, endX, endY] of outlines.flatMap(({ edges }) => edges)) {
    pen.moveTo(startX, startY);
    pen.lineTo(endX, endY);
  }
  Object.assign(pen, { strokeStyle: OUTLINE_COLOUR, lineWidth: Math.min(scale / 10, 1.6) }).stroke();
}

// A name stands on its outline's upper edge. Close up it fits between two rows of numbers, and only then
// are bends named, or any gadget while a game needs every number.
function drawNames({ pen, scale, isPlaying }, outlines) {
  const isClose = scale >= COMFORTABLE;
  if (scale < SMALLEST_NAMED || (isPlaying && !isClose)) return;
  const height = isClose ? NAME_HEIGHT : NAME_HEIGHT - 2;
  pen.font = `${height - 2}px system-ui, sans-serif`;
  for (const { shape, box } of outlines.filter(({ shape }) => isClose || !shape.isMinor)) {
    const [left, top, right] = box;
    const width = pen.measureText(shape.title).width + 6;
    const start = (left + right - width) / 2;
    pen.beginPath();
    pen.roundRect(start, top - height / 2, width, height, 3);
    Object.assign(pen, { fillStyle: OUTLINE_COLOUR }).fill();
    Object.assign(pen, { fillStyle: "#fff" }).fillText(shape.title, start + 3, top + 3.5);
  }
}
