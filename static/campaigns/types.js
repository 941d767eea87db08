/** The shapes that the campaign modules pass around. docs/campaigns.md describes them for API users. */

/** @typedef {{x: number[], y: number[], t?: number[]}} Stroke */
/** @typedef {"corner" | "tangent"} MarkName */
/** @typedef {"line" | "curve"} StretchKind */

/**
 * @typedef {object} Answer
 * @property {boolean} [unusable]
 * @property {number[]} [corners]
 * @property {number[]} [tangents]
 * @property {(StretchKind | null)[]} [stretches]
 * @property {string} [kind]
 * @property {string} [text]
 * @property {Stroke} [stroke] What was drawn, for a task of the kind `draw`.
 */

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {"stroke" | "symbol" | "text" | "draw"} kind
 * @property {Stroke[]} strokes
 * @property {number[]} [candidates]
 * @property {string[]} [choices]
 * @property {Record<string, string>} [titles] Of the choices.
 * @property {Record<string, {path: string, size: [number, number]}>} [outlines] Of those that are nodes.
 * @property {Stroke[]} [context]
 * @property {number} [round]
 * @property {string} [shape]
 * @property {string} [advice]
 */

/**
 * What a contributor has before them.
 * @typedef {object} DeskState
 * @property {"working" | "paused" | "waiting" | "finished"} state
 * @property {Task[]} tasks
 * @property {boolean} tutored
 * @property {number} answered
 * @property {number | null} expected
 * @property {number} drawn
 * @property {number} to_draw
 * @property {boolean} may_return
 * @property {string} completion_code
 * @property {string} return_url
 */

/**
 * The part of a task's view that depends on its kind.
 * @typedef {object} Form
 * @property {Element} stage
 * @property {HTMLElement} controls
 * @property {() => Answer | string} answer The answer, or a sentence that says what it still lacks.
 * @property {(key: string, event: KeyboardEvent) => boolean} [press] Gets the key in lower case; true if it was used.
 * @property {() => void} [undo]
 * @property {() => void} [focus]
 */

export {};
