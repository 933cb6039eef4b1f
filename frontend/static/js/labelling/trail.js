/** An annotator's latest answers and skips, which Backspace goes back through. */

const LENGTH = 50;

export class Trail {
  #answers = []; // oldest first, and one for each item

  /** @param {{item: number}} answer @param {any} [content] of its item, if that is at hand */
  remember(answer, content) {
    for (const earlier of this.#answers) earlier.also &&= earlier.also.filter((id) => id !== answer.item);
    this.#answers = [...this.#answers.filter((earlier) => earlier.item !== answer.item), { ...answer, content }].slice(-LENGTH);
  }

  /** @param {number} id @param {any} onScreen stays, since the way back starts from it */
  forget(id, onScreen) {
    this.#answers = this.#answers.filter((earlier) => earlier.item !== id || earlier === onScreen);
  }

  /** @param {number} id */
  answerTo(id) {
    return this.#answers.find((answer) => answer.item === id);
  }

  /** @param {{item: number} | null} answer with null, it gives the latest */
  before(answer) {
    return this.#answers[(answer ? this.#answers.findIndex(({ item }) => item === answer.item) : this.#answers.length) - 1];
  }
}
