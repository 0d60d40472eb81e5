// The mode in which a one-click board starts covered, and opens by local reasoning.

// Step 0 is the first click and its cascade.
const BEFORE_THE_CLICK = -1;

class Unfolding {
  name = "unfold";
  board = BOARD;
  step = BEFORE_THE_CLICK;

  // `order` has the step at which each cell is reached.
  constructor({ start, steps, order }) {
    Object.assign(this, { start, steps, order });
    byId("step").max = steps;
    byId("step").oninput = () => this.goTo(byId("step").valueAsNumber);
    byId("next-step").onclick = () => this.goTo(this.step + 1);
    byId("all-steps").onclick = () => this.goTo(steps);
    byId("cover").onclick = () => this.goTo(BEFORE_THE_CLICK);
  }

  saved() {
    return this.step;
  }

  restore(step) {
    this.step = step;
  }

  goTo(step) {
    this.step = Math.min(step, this.steps);
    refresh();
  }

  // Where the keyboard's cursor begins.
  get entrance() {
    return this.step === BEFORE_THE_CLICK ? this.start : null;
  }

  get isCovering() {
    return this.step < this.steps;
  }

  get rings() {
    return this.step === BEFORE_THE_CLICK ? [{ cell: this.start, colour: START, words: "start" }] : [];
  }

  // The ring is easy to hit at any zoom, and any later click takes a step.
  claims(cell) {
    if (this.step !== BEFORE_THE_CLICK) return this.isCovering;
    const [x, y] = view.toScreen(cell);
    const [startX, startY] = view.toScreen(this.start);
    return Math.hypot(x - startX, y - startY) <= 1.5 * SMALLEST_RING;
  }

  press(cell) {
    if (this.claims(cell)) this.goTo(this.step >= 0 || byId("stepwise").checked ? this.step + 1 : this.steps);
    else if (this.isCovering)
      refresh(["Any other cell might be a mine. Click the start, in the green ring.", "bad"]);
  }

  value = () => UNKNOWN;
  mineAt = () => UNKNOWN;
  standsOut = () => true;

  face(cell) {
    return this.isCovering && this.order[cell] > this.step ? HIDDEN : BOARD.cells[cell];
  }

  isFresh(cell) {
    return this.isCovering && this.step > 0 && this.order[cell] === this.step;
  }

  status() {
    const { step, steps } = this;
    byId("step").value = step;
    byId("next-step").textContent = step === BEFORE_THE_CLICK ? "Click the start" : "Next step";
    if (step === BEFORE_THE_CLICK) return ["Every cell is covered. Click the start, in the green ring."];
    const end = `One click and ${counted(steps, "step")} of local logic gave this position.`;
    if (step === steps) return [`${end} Now explore or play it.`, "good"];
    if (step === 0)
      return ["The click opened a zero, and all the zeros joined to it. Click for the next step."];
    return [`Step ${step} of ${steps}: the yellow cells follow from open numbers at most 4 cells away.`];
  }
}
