// The page's question: the reader answers it, or gives up, and is then shown the answer and why.

class Quiz {
  // `right` is the index of the right choice. `onWitness()` shows the layout that the answer speaks of.
  constructor({ choices, right, witness }, onWitness) {
    Object.assign(this, { right, picked: null });
    this.buttons = [...choices, "Show the answer"].map((words, index) =>
      element(byId("replies"), "button", words, { onclick: () => this.pick(index) }),
    );
    Object.assign(byId("witness"), { hidden: !witness, onclick: () => onWitness(witness) });
  }

  pick(index) {
    this.restore(index);
    byId("answer").focus();
  }

  saved() {
    return this.picked;
  }

  restore(picked) {
    if (picked === null) return;
    this.picked = picked;
    const [isChoice, isRight] = [picked < this.buttons.length - 1, picked === this.right];
    this.buttons.forEach((button, index) => (button.ariaPressed = index === picked));
    byId("mark").textContent = isChoice ? (isRight ? "Right." : "Not so.") : "";
    byId("mark").className = isRight ? "good" : "bad";
    byId("answer").hidden = false;
  }
}
