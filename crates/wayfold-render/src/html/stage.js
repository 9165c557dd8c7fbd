// Three canvases keep large maps and long runs smooth. What never changes and what only piles up are painted once,
// and are slid and stretched as pictures until the camera rests. Only what comes and goes is painted in every frame.

import { Camera } from "./camera.js";
import { Sheet } from "./paint.js";
import { Past } from "./past.js";
import { element, show } from "./show.js";
/** @import {Box, Place} from "./show.js" */

/** In milliseconds. */
const REST = 120;
/** The share of a magnified view that the robot is kept within, so that its body and surroundings show. */
const MIDDLE = 0.8;

export class Stage {
  view = element("stage", HTMLElement);
  camera = Camera.fitting(show.home, this.view);
  /** Is called after each frame. */
  onPaint = () => {};
  #slow = element("slow", HTMLElement);
  #sheets = { set: new Sheet("set"), now: new Sheet("now") };
  #set = show.groups.filter(({ from, until }) => from === null && until === null);
  #past = new Past();
  #passing = show.groups.filter(({ until }) => until !== null);
  /** The camera that the slow sheets were painted for. */
  #painted = this.camera;
  #moment = 0;
  #isFrameDue = false;
  #timer = 0;

  constructor() {
    new ResizeObserver(() => this.repaint()).observe(this.view);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Place}
   */
  offsetOf({ clientX, clientY }) {
    const { x, y, width, height } = this.view.getBoundingClientRect();
    return [clientX - x - width / 2, clientY - y - height / 2];
  }

  /** @param {Box} box */
  fit(box) {
    this.camera = Camera.fitting(box, this.view);
    this.repaint();
  }

  /**
   * Takes what is at one offset to another, and zooms by a factor.
   * @param {Place} from
   * @param {Place} to
   * @param {number} factor
   */
  move(from, to, factor) {
    const farthest = Camera.fitting(show.whole, this.view).zoom / 4;
    this.camera = this.camera.moved(from, to, Math.max(this.camera.zoom * factor, farthest));
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.repaint(), REST);
    this.#askForFrame();
  }

  /**
   * Zooms, and brings the robot to the middle if it is in sight.
   * @param {number} factor
   */
  zoom(factor) {
    const robot = show.moments.at(this.#moment)?.center;
    const offset = this.camera.offsetOf(robot && this.#sees(robot) ? robot : this.camera.center);
    this.move(offset, [0, 0], factor);
  }

  /**
   * Brings the robot into view, unless the user has looked away from it while it plays.
   * @param {number} moment
   * @param {boolean} isPlaying
   */
  go(moment, isPlaying) {
    const [before, after] = [this.#moment, moment].map((number) => show.moments[number].center);
    this.#moment = moment;
    const isMagnified = this.camera.zoom > 1.2 * Camera.fitting(show.home, this.view).zoom;
    const share = isMagnified ? MIDDLE : 1;
    if ((!isPlaying || this.#sees(before, share)) && !this.#sees(after, share)) {
      this.camera = new Camera(after, this.camera.zoom);
      this.repaint();
    }
    this.#askForFrame();
  }

  repaint() {
    this.#painted = this.camera;
    this.#sheets.set.clear();
    this.#set.forEach((group) => this.#sheets.set.paint(group.marks, this.camera));
    this.#past.forget();
    this.#paintFrame();
  }

  /**
   * @param {Place} place
   * @param {number} share Of the view, about its middle.
   */
  #sees(place, share = 1) {
    const [x, y] = this.camera.offsetOf(place);
    return Math.abs(x) < (share * this.view.clientWidth) / 2 && Math.abs(y) < (share * this.view.clientHeight) / 2;
  }

  #askForFrame() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.#paintFrame();
    });
  }

  #paintFrame() {
    const [moment, camera, { now }] = [this.#moment, this.camera, this.#sheets];
    this.#past.go(moment, this.#painted);
    now.clear();
    for (const { from, until, marks } of this.#passing) {
      if (Number(from) <= moment && moment < Number(until)) now.paint(marks, camera);
    }
    const [x, y] = camera.offsetOf(this.#painted.center);
    this.#slow.style.transform = `translate(${x}px, ${y}px) scale(${camera.zoom / this.#painted.zoom})`;
    showScale(show.scale * camera.zoom, Math.min(200, this.view.clientWidth / 3));
    this.onPaint();
  }
}

/**
 * @param {number} pixels Of the screen, in one of the world's units.
 * @param {number} room For the bar, in pixels.
 */
function showScale(pixels, room) {
  const longest = room / pixels;
  const power = 10 ** Math.floor(Math.log10(longest));
  const length = [5 * power, 2 * power].find((round) => round <= longest) ?? power;
  const bar = element("scale", HTMLElement);
  bar.textContent = `${Number(length.toPrecision(1))} ${show.unit}`;
  bar.style.width = `${length * pixels}px`;
}
