// What stands beside the stage: the reason for a step, and the graphs.

import { element, show } from "./show.js";
/** @import {Box, Moment} from "./show.js" */

/** @param {Moment} moment */
export function showReason({ caption, notes }) {
  element("caption", HTMLElement).textContent = caption;
  const rows = notes.map(([line, share]) => {
    const row = document.createElement(share === null ? "h3" : "p");
    row.textContent = share === null ? show.lines[line] : `${share.toFixed(2)}\u2002${show.lines[line]}`;
    row.style.setProperty("--share", `${100 * Number(share)}%`);
    return row;
  });
  element("notes", HTMLElement).replaceChildren(...rows);
}

/**
 * Adds a graph, and returns a function that moves its cursor to a moment.
 * @param {{svg: string, cursors: Box[]}} graph
 * @param {(moment: number) => void} seek Is called when the user points at a moment.
 * @returns {(moment: number) => void}
 */
export function addGraph({ svg, cursors }, seek) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
  const frame = element("graphs", HTMLElement).appendChild(document.createElement("div"));
  frame.append(picture);
  if (cursors.length === 0) return () => {};

  const cursor = frame.appendChild(document.createElement("div"));
  frame.className = "linked";
  cursor.className = "cursor";
  frame.onpointerdown = frame.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const box = frame.getBoundingClientRect();
    const scale = width / box.width;
    seek(nearestCursor(cursors, (event.clientX - box.x) * scale, (event.clientY - box.y) * scale));
  };
  return (moment) => {
    const [left, top, across, down] = cursors[moment].map((value, i) => `${(100 * value) / (i % 2 ? height : width)}%`);
    Object.assign(cursor.style, { left, top, width: across, height: down });
  };
}

/**
 * @param {Box[]} cursors
 * @param {number} x
 * @param {number} y
 */
function nearestCursor(cursors, x, y) {
  const gaps = cursors.map(([left, top, width, height]) => Math.hypot(left + width / 2 - x, top + height / 2 - y));
  return gaps.reduce((best, gap, moment) => (gap < gaps[best] ? moment : best), 0);
}
