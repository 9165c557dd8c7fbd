import { Sheet } from "./paint.js";
import { show } from "./show.js";
/** @import {Camera} from "./camera.js" */

/** Once the user goes back in time, copies of the sheet are kept along the way, to begin from the next time. */
const MOST_COPIES = 10;
const FEWEST_GROUPS_A_COPY = 300;

/** The marks that come and stay, such as a trail. */
export class Past {
  #sheet = new Sheet("past");
  #groups = show.groups
    .filter(({ from, until }) => from !== null && until === null)
    .sort((a, b) => Number(a.from) - Number(b.from));
  #stride = Math.max(Math.ceil(this.#groups.length / MOST_COPIES), FEWEST_GROUPS_A_COPY);
  /**
   * After one stride of groups, after two, and so on.
   * @type {HTMLCanvasElement[]}
   */
  #copies = [];
  #keepsCopies = false;
  #painted = 0;

  /** For when the camera, the layers or the window have changed. */
  forget() {
    this.#sheet.clear();
    this.#copies = [];
    this.#keepsCopies = false;
    this.#painted = 0;
  }

  /**
   * @param {number} moment
   * @param {Camera} camera The same one until `forget` is called.
   */
  go(moment, camera) {
    const due = this.#groups.findLastIndex(({ from }) => Number(from) <= moment) + 1;
    const strides = Math.min(Math.floor(due / this.#stride), this.#copies.length);
    this.#keepsCopies ||= due < this.#painted;
    if (due < this.#painted || strides * this.#stride > this.#painted) {
      this.#sheet.clear();
      if (strides > 0) this.#sheet.paste(this.#copies[strides - 1]);
      this.#painted = strides * this.#stride;
    }
    while (this.#painted < due) {
      this.#sheet.paint(this.#groups[this.#painted++].marks, camera);
      const isCopyDue = this.#painted === (this.#copies.length + 1) * this.#stride;
      if (isCopyDue && this.#keepsCopies) this.#copies.push(this.#sheet.copy());
    }
  }
}
