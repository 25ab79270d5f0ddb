// The shapes of the data that `lessons/talks` sends to the presenter's page.

/** @import {Form} from "../cards/answer-form.js" */
/** @import {Plotly, Reel, Words} from "../stage/types.js" */

/** @typedef {{kind: "opening", title: string, goal: string}} OpeningSlide */
/** @typedef {{kind: "unrun", source: string}} UnrunSlide */

/**
 * @typedef {object} TextSlide
 * @property {"text"} kind
 * @property {string} heading
 * @property {string} tone
 * @property {string[]} parts
 * @property {string} listing Code that stands beside the parts.
 */

/**
 * @typedef {object} FigureSlide
 * @property {"figure"} kind
 * @property {string} source
 * @property {Reel} reel
 * @property {number} first The step that it starts at.
 * @property {string} note HTML.
 * @property {boolean} asImage
 */

/**
 * @typedef {object} QuestionSlide
 * @property {"question"} kind
 * @property {string} question HTML, as is `code`.
 * @property {string} code
 * @property {string} source
 * @property {Form} form
 * @property {string} answer
 * @property {number[]} changed The cells of the grid that are the answer.
 */

/** @typedef {OpeningSlide | TextSlide | QuestionSlide | FigureSlide | UnrunSlide} Slide */
/** @typedef {{id: string, title: string, slides: Slide[]}} Deck */
/** @typedef {{deck: string, slide: number, beat: number}} Place */
/** @typedef {{label: string, cells: number[] | null, right: boolean, counts: number[]}} Bar */
/** @typedef {{rounds: number[], totals: number[], rows: Bar[]}} Spread */
/** @typedef {{link: string, typed: string, qr: string}} Door An address for phones. */

/**
 * What the lecturer knows of the room, and of the question that is showing.
 * @typedef {object} Tally
 * @property {number} present
 * @property {boolean} voting
 * @property {number} round
 * @property {number} votes
 * @property {Spread | null} spread
 */

/**
 * @typedef {object} Setting
 * @property {Plotly} plotly
 * @property {Words} words
 * @property {(beat: number) => void} onBeat For a view that has moved by itself.
 */

/**
 * One slide on screen.
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {(beat: number, moving: boolean) => void} show
 * @property {() => void} [layOut] Called once it is on the page, and when the screen changes.
 * @property {(tally: Tally | null) => void} [tally]
 * @property {import("../stage/player.js").Player} [player]
 */

export {};
