// What the program wrote into the page. Places are pixels of the stage, with y down.

/** @typedef {[x: number, y: number]} Place */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {{text: string, at: Place, size: number}} Lettering */
/** @typedef {string | [x: number, y: number, radius: number]} Outline An SVG path, or a circle. */
/** @typedef {[layer: number, paint: number, figure: Outline | Lettering, pin: Place | null]} Mark */

/**
 * @typedef {object} Paint
 * @property {string | null} fill
 * @property {string | null} stroke
 * @property {number} width In hundredths of a pixel, as is the dash.
 * @property {number} dash
 * @property {boolean} isToScale Whether the stroke grows with the zoom.
 */

/**
 * @typedef {object} MarkGroup Marks that come and go together.
 * @property {number | null} from The first moment that shows them.
 * @property {number | null} until The first that no longer does.
 * @property {Mark[]} marks
 */

/**
 * @typedef {object} Moment
 * @property {number} time
 * @property {string} caption
 * @property {Place} center
 * @property {[name: number, value: string][]} facts Each name is one of the lines.
 * @property {[line: number, share: number | null][]} notes
 */

/**
 * @typedef {object} Coordinates The user's own, at an even lattice over the whole stage.
 * @property {Place[][]} rows
 * @property {number} decimals
 * @property {number | null} period Of an x that wraps round.
 */

/**
 * @typedef {object} Show
 * @property {string} title
 * @property {string} summary
 * @property {number} scale Pixels in one of the world's units.
 * @property {string} unit
 * @property {Coordinates} coordinates
 * @property {Box} whole
 * @property {Box} home
 * @property {string[]} layers One without a name cannot be hidden.
 * @property {Paint[]} paints
 * @property {string[]} lines
 * @property {MarkGroup[]} groups
 * @property {Moment[]} moments
 * @property {{first: number, last: number, text: string}[]} events Each with its first and last moment.
 * @property {{svg: string, cursors: Box[]}[]} graphs
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} named ${id}`);
  return found;
}

/** @type {Show} */
export const show = JSON.parse(element("show", HTMLScriptElement).text);
