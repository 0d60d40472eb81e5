// The mode in which a one-click board starts covered, and opens by local reasoning.

// Step 0 is the first click and its cascade.
const BEFORE_THE_CLICK = -1;

class Unfolding {
  constructor(page, order) {
    const { start, steps } = page.data.unfolding;
    Object.assign(this, {
      page,
      board: page.board,
      order,
      start,
      steps,
      name: "unfold",
      step: BEFORE_THE_CLICK,
    });
    byId("step").max = steps;
    byId("step").oninput = () => this.goTo(byId("step").valueAsNumber);
    byId("next-step").onclick = () => this.goTo(this.step + 1);
    byId("all-steps").onclick = () => this.goTo(steps);
    byId("cover").onclick = () => this.goTo(BEFORE_THE_CLICK);
    byId("step").value = this.step;
  }

  saved() {
    return this.step;
  }

  restore(step) {
    byId("step").value = this.step = step;
  }

  // Where the keyboard's cursor begins.
  get entrance() {
    return this.step === BEFORE_THE_CLICK ? this.start : undefined;
  }

  goTo(step) {
    byId("step").value = this.step = Math.min(step, this.steps);
    this.page.refresh();
  }

  // What the view hides: each cell whose step has not come.
  get cover() {
    return this.step < this.steps ? { order: this.order, step: this.step } : null;
  }

  get rings() {
    return this.step === BEFORE_THE_CLICK ? [{ cell: this.start, colour: START, radius: 0.8 }] : [];
  }

  get tags() {
    return this.rings.map((ring) => ({ ...ring, words: "start" }));
  }

  // The ring is easy to hit at any zoom, and any later click takes a step.
  claims(cell) {
    return this.step === BEFORE_THE_CLICK ? this.page.view.isNear(cell, this.start) : this.step < this.steps;
  }

  press(cell) {
    if (this.claims(cell)) this.goTo(this.step >= 0 || byId("stepwise").checked ? this.step + 1 : this.steps);
    else if (this.cover)
      this.page.refresh(["Any other cell might be a mine. Click the start, in the green ring.", "bad"]);
  }

  value() {
    return UNKNOWN;
  }

  mineAt() {
    return UNKNOWN;
  }

  face() {
    return PLAIN;
  }

  strong() {
    return true;
  }

  status() {
    const { step, steps } = this;
    byId("next-step").textContent = step === BEFORE_THE_CLICK ? "Click the start" : "Next step";
    if (step === BEFORE_THE_CLICK) return ["Every cell is covered. Click the start, in the green ring.", ""];
    if (step === steps)
      return [
        `One click and ${counted(steps, "step")} of local logic gave this position. Now explore or play it.`,
        "good",
      ];
    if (step === 0)
      return ["The click opened a zero, and all the zeros joined to it. Click for the next step.", ""];
    return [`Step ${step} of ${steps}: the yellow cells follow from open numbers at most 4 cells away.`, ""];
  }
}
