import { element, show } from "./show.js";

const SPEEDS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100];
/** In seconds. What would be over sooner than this is slowed down. */
const SHORTEST_PLAY = 4;

/** The play button, the slider and the keys. */
export class Player {
  #button = element("play", HTMLButtonElement);
  #slider = element("slider", HTMLInputElement);
  #speed = element("speed", HTMLSelectElement);
  #last = show.moments.length - 1;
  #moment = 0;
  #frame = 0;
  #onMoment;

  /** @param {(moment: number) => void} onMoment */
  constructor(onMoment) {
    this.#onMoment = onMoment;
    const duration = show.moments[this.#last].time;
    const first = SPEEDS.findLast((speed) => speed <= 1 && duration / speed >= SHORTEST_PLAY) ?? SPEEDS[0];
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`, false, speed === first)));
    this.#slider.max = `${this.#last}`;
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    this.#button.onclick = () => this.#toggle();
    document.onkeydown = (event) => this.#press(event);
  }

  /**
   * Stops at a moment.
   * @param {number} moment
   */
  seek(moment) {
    this.#pause();
    this.#go(Math.min(Math.max(moment, 0), this.#last));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // Other controls have their own use for the space bar.
    if (event.key === " " && (event.target === document.body || event.target === this.#slider)) this.#toggle();
    else if (step && !event.altKey && event.target !== this.#speed) this.seek(this.#moment + step);
    else return;
    event.preventDefault();
  }

  #toggle() {
    if (this.#frame) return this.#pause();
    if (this.#moment === this.#last) this.#go(0);
    this.#button.textContent = "Pause";
    this.#playFrom(show.moments[this.#moment].time, performance.now());
  }

  /**
   * @param {number} time In the show, in seconds.
   * @param {number} clock When that was, in milliseconds.
   */
  #playFrom(time, clock) {
    this.#frame = requestAnimationFrame((now) => {
      const reached = time + ((now - clock) / 1000) * Number(this.#speed.value);
      let moment = this.#moment;
      while (moment < this.#last && show.moments[moment + 1].time <= reached) moment++;
      if (moment !== this.#moment) this.#go(moment);
      if (moment === this.#last) this.#pause();
      else this.#playFrom(reached, now);
    });
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#button.textContent = "Play";
  }

  /** @param {number} moment */
  #go(moment) {
    this.#moment = this.#slider.valueAsNumber = moment;
    this.#onMoment(moment);
  }
}
