// The shapes of the data that `visual/reel.py` sends. `visual/scenes/model.py` explains the fields.

/** @typedef {[start: number, end: number]} Stretch */
/** @typedef {[piece: number, x: number, y: number]} Point */
/** @typedef {[text: string, ink: string]} TextRun */
/** @typedef {{x: number, y: number}} Spot A position in pixels. */
/** @typedef {Record<string, string>} Words */

/**
 * @typedef {object} Cell
 * @property {Point} at
 * @property {string} text
 * @property {number} font
 * @property {number} tone
 * @property {string} [look]
 * @property {string} [value]
 * @property {[storage: number, slot: number]} [place]
 * @property {number} [grid]
 * @property {number[]} [index]
 * @property {number[]} [sources]
 * @property {string} [formula]
 * @property {Stretch} [enter]
 * @property {number} [origin]
 * @property {[until: number, text: string, tone: number, look: string]} [earlier]
 * @property {Stretch[]} [glows]
 */

/**
 * @typedef {object} Label
 * @property {Point} at
 * @property {TextRun[]} runs
 * @property {number} font
 * @property {boolean} [centred]
 * @property {boolean} [prose]
 * @property {Stretch} [enter]
 */

/**
 * @typedef {object} Line
 * @property {Point} start
 * @property {Point} end
 * @property {string} [shape]
 * @property {string} [ink]
 * @property {boolean} [arrow]
 * @property {number} [rise]
 * @property {Stretch} [enter]
 * @property {number} [leave]
 * @property {[time: number, start: Point, end: Point][]} [stops]
 */

/**
 * @typedef {object} Bar
 * @property {Point} at
 * @property {number} width
 * @property {number} height
 * @property {number} tone
 * @property {[text: string, ink: string, font: number, drop: number][]} texts
 * @property {string} [look]
 * @property {[ink: string, left: number, top: number, width: number, height: number][]} [patches]
 * @property {number} [axis]
 * @property {string} [about]
 * @property {number} [step]
 * @property {Stretch} [enter]
 * @property {boolean} [grows]
 */

/**
 * @typedef {object} Ribbon
 * @property {Point} start
 * @property {Point} end
 * @property {[number, number]} widths
 * @property {number} source
 * @property {number} [target]
 * @property {Point} [bend]
 * @property {Stretch} [enter]
 * @property {boolean} [carries]
 * @property {boolean} [faint]
 */

/** @typedef {[width: number, height: number, origins: [number, number][]]} Arrangement */

/**
 * @typedef {object} Scene
 * @property {string} kind
 * @property {Cell[]} cells
 * @property {Label[]} labels
 * @property {Line[]} lines
 * @property {[origin: number, target: number, start: number, end: number][]} flights
 * @property {[name: string, strides: number[], offset: number][]} grids
 * @property {Record<string, string>} storages
 * @property {Arrangement[]} arrangements
 * @property {number} duration
 * @property {string} description
 * @property {Bar[]} [bars]
 * @property {Ribbon[]} [ribbons]
 */

/** @typedef {{type: string, message: string, line: number | null}} Failure */
/** @typedef {{name: string, shape: string, storage: string, change: string}} Name */

/**
 * @typedef {object} Pixels
 * @property {string} name
 * @property {string} shape
 * @property {number} width
 * @property {number} height
 * @property {string} order
 * @property {string} rgb
 */

/**
 * @typedef {object} Frame
 * @property {[line: number, column: number, endLine: number, endColumn: number]} span
 * @property {string} effect
 * @property {string} badge
 * @property {string} caption
 * @property {string} fold What ran unseen just before this step, if anything did.
 * @property {Failure | null} error
 * @property {string} scope
 * @property {Name[]} names
 * @property {number} printed
 * @property {boolean} large Whether the axes view is its default.
 * @property {number[]} causes The lines that made two sizes that clash.
 * @property {Scene} [scene]
 * @property {Scene | null} [axes] Null if the step has this view, and it must be asked for.
 * @property {Pixels[]} [images]
 */

/** @typedef {[name: string, size: string, tone: number, isWrong: boolean][]} Shape */

/**
 * @typedef {object} ShapeRow `tutor/shapes/model.py` explains the fields.
 * @property {string} name
 * @property {string} type
 * @property {number | null} parent
 * @property {number} depth
 * @property {number} start
 * @property {Shape[]} inputs
 * @property {Shape[]} outputs
 * @property {string} parameters
 * @property {string} memory
 * @property {string} repeats
 * @property {string} remark
 * @property {string} detail
 * @property {string} spoken The whole row, for a screen reader.
 * @property {boolean} echo
 * @property {boolean} failed
 * @property {boolean} culprit Whether it raised the error.
 */

/**
 * @typedef {object} ShapeTable
 * @property {ShapeRow[]} rows
 * @property {(number | null)[]} rowOfStep
 * @property {string[]} headings
 * @property {string} totals
 */

/**
 * @typedef {object} Reel
 * @property {ShapeTable | null} [table]
 * @property {[text: string, kind: string][][]} code
 * @property {Frame[]} frames
 * @property {string} output
 * @property {Failure | null} error
 * @property {number} unrecorded
 * @property {Words} words
 */

/**
 * @typedef {object} Plotly The part of plotly.js that the stage uses.
 * @property {(node: HTMLElement, data: object[], layout: object, config: object) => unknown} newPlot
 */

export {};
