import { element, show } from "./show.js";
/** @import {Camera} from "./camera.js" */
/** @import {Lettering, Mark, Outline, Paint, Place} from "./show.js" */

/** The side of the squares of the screen that texts claim, in pixels. */
const TEXT_TILE = 6;

/**
 * The numbers of the layers that are turned off.
 * @type {Set<number>}
 */
export const hiddenLayers = new Set();

/** A canvas that marks are painted on. */
export class Sheet {
  /** @type {Set<string>} */
  #claimed = new Set();
  #canvas;
  #context;

  /** @param {string} id */
  constructor(id) {
    this.#canvas = element(id, HTMLCanvasElement);
    this.#context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  }

  /** Also follows the size of the window. */
  clear() {
    const canvas = this.#canvas;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.resetTransform();
    this.#context.clearRect(0, 0, width, height);
    Object.assign(this.#context, { lineCap: "round", lineJoin: "round", textAlign: "center" });
    this.#claimed.clear();
  }

  copy() {
    const { width, height } = this.#canvas;
    const copy = Object.assign(document.createElement("canvas"), { width, height });
    copy.getContext("2d")?.drawImage(this.#canvas, 0, 0);
    return copy;
  }

  /** @param {HTMLCanvasElement} copy */
  paste(copy) {
    this.#context.resetTransform();
    this.#context.drawImage(copy, 0, 0);
  }

  /**
   * @param {Mark[]} marks
   * @param {Camera} camera
   */
  paint(marks, camera) {
    for (const mark of marks) {
      const [layer, number, figure, pin] = mark;
      if (hiddenLayers.has(layer)) continue;
      // What is pinned keeps its size, and only its pin moves with the camera.
      const [anchor, zoom] = pin ? [pin, 1] : [camera.center, camera.zoom];
      const offset = camera.offsetOf(anchor);
      this.#place(anchor, offset, zoom);
      if (typeof figure === "string" || Array.isArray(figure)) {
        this.#draw(pathOf(mark, figure), show.paints[number], zoom);
      } else if (this.#claim(offset, figure)) {
        this.#write(figure, show.paints[number]);
      }
    }
  }

  /**
   * @param {Place} anchor
   * @param {Place} offset
   * @param {number} zoom
   */
  #place(anchor, offset, zoom) {
    const scale = zoom * devicePixelRatio;
    const x = this.#canvas.width / 2 + offset[0] * devicePixelRatio - anchor[0] * scale;
    const y = this.#canvas.height / 2 + offset[1] * devicePixelRatio - anchor[1] * scale;
    this.#context.setTransform(scale, 0, 0, scale, x, y);
  }

  /**
   * @param {Path2D} path
   * @param {Paint} paint
   * @param {number} zoom
   */
  #draw(path, { fill, stroke, width, dash, isToScale }, zoom) {
    const context = this.#context;
    if (fill) {
      context.fillStyle = fill;
      context.fill(path, "evenodd");
    }
    if (stroke) {
      const unit = 0.01 / (isToScale ? 1 : zoom);
      context.strokeStyle = stroke;
      context.lineWidth = width * unit;
      context.setLineDash(dash ? [dash * unit] : []);
      context.stroke(path);
    }
  }

  /**
   * @param {Lettering} lettering
   * @param {Paint} paint
   */
  #write({ text, at, size }, { fill, stroke, width }) {
    const context = this.#context;
    context.font = `${size}px "DejaVu Sans", Verdana, sans-serif`;
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width / 100 });
    context.setLineDash([]);
    if (stroke) context.strokeText(text, ...at);
    context.fillText(text, ...at);
  }

  /**
   * Takes room for a text, unless it is out of sight or another is there.
   * @param {Place} offset
   * @param {Lettering} lettering
   */
  #claim([x, y], { text, size }) {
    const { width, height } = this.#canvas;
    if (Math.abs(x) * devicePixelRatio > width / 2 || Math.abs(y) * devicePixelRatio > height / 2) return false;
    const tiles = tilesAround(x, size * text.length * 0.33).flatMap((column) =>
      tilesAround(y, size * 0.45).map((row) => `${column} ${row}`),
    );
    if (tiles.some((tile) => this.#claimed.has(tile))) return false;
    tiles.forEach((tile) => this.#claimed.add(tile));
    return true;
  }
}

/**
 * @param {number} middle
 * @param {number} reach
 */
function tilesAround(middle, reach) {
  const first = Math.floor((middle - reach) / TEXT_TILE);
  return Array.from({ length: Math.floor((middle + reach) / TEXT_TILE) - first + 1 }, (_, i) => first + i);
}

/** @type {WeakMap<Mark, Path2D>} */
const parsedPaths = new WeakMap();

/**
 * @param {Mark} mark
 * @param {Outline} outline
 */
function pathOf(mark, outline) {
  let path = parsedPaths.get(mark);
  if (!path) {
    path = new Path2D(typeof outline === "string" ? outline : "");
    if (typeof outline !== "string") path.arc(...outline, 0, 2 * Math.PI);
    parsedPaths.set(mark, path);
  }
  return path;
}
