
// What the server sends and takes. The Go types of the same names explain the fields.

/** @typedef {{value?: number, at_sec?: number, cues?: string[], rationale?: string}} Score */
/** @typedef {{id: string, kind: string, text: string}} ChainNode */
/** @typedef {{id: string, causes: string[], result: string}} Subchain */
/** @typedef {{id: string, nodes: ChainNode[], subchains: Subchain[]}} Chain */
/** @typedef {{need: string, option: string, applies: boolean}} Motive */

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} type
 * @property {string} chain
 * @property {string} about
 * @property {string} question
 * @property {{text: string, distractor?: string}[]} options
 * @property {number} answer
 * @property {number} [confidence]
 */

/**
 * @typedef {object} Behaviour
 * @property {string} id
 * @property {string} character
 * @property {string} behaviour
 * @property {number} picture
 * @property {Motive[]} maslow
 * @property {Motive[]} reiss
 */

/**
 * @typedef {object} Answer
 * @property {boolean} [rejected]
 * @property {string} [reason]
 * @property {Answer} [before]
 * @property {string} [name]
 * @property {Score} [score]
 * @property {Chain} [chain]
 * @property {Question} [question]
 * @property {Behaviour} [behaviour]
 * @property {string[]} [reply]
 */

/** @typedef {Record<string, Answer>} Sheet */
/** @typedef {Record<string, Answer | null>} Changes null takes an answer back */
/** @typedef {{faults: Record<string, string>, finished: boolean, done: number, unfinished?: string}} Status */
/** @typedef {{rater: string, answer: Answer, blind?: boolean, unfinished?: boolean}} Vote */
/** @typedef {{kind: string, min: number, max: number, options: number, name: string, labels?: string[]}} Form */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {number} number
 * @property {string} [previous]
 * @property {string} [next]
 * @property {string} basis a digest of what there is to answer
 * @property {PlayerClip} [media]
 * @property {{path?: string, at_sec?: number, text: string}[]} [story]
 * @property {boolean} [blind]
 * @property {Sheet} offered
 * @property {string[]} [order]
 * @property {Sheet} answers as the page shows them
 * @property {Sheet} stored as the server has confirmed them
 * @property {string[]} [disputed]
 * @property {Record<string, Vote[]>} [votes]
 * @property {{kind: string, text?: string, path?: string, option?: string, at?: number}[]} [parts]
 * @property {Record<string, Form>} [items]
 * @property {Status} status
 */

/**
 * @typedef {object} Dimension
 * @property {string} key
 * @property {string} name
 * @property {string} [definition]
 * @property {string} low
 * @property {string} high
 * @property {Record<string, string>} [levels]
 */

/**
 * @typedef {object} About
 * @property {string} title
 * @property {string} rater
 * @property {"rate" | "adjudicate" | "baseline"} mode
 * @property {"pivots" | "chains" | "motivations"} [pipeline]
 * @property {{scale: {min: number, max: number}, dimensions: Dimension[], cues?: Record<string, string>}} rubric
 * @property {string[]} maslow
 * @property {string[]} reiss
 * @property {Record<string, string>} meanings
 * @property {string[]} node_kinds
 * @property {number} total
 * @property {string} resume
 */

// What the page's own parts give each other.

/** @typedef {{title: string, keys: string[]}} Group a row of the list of labels */

/**
 * How one kind of label is shown. Each function takes the label's key.
 * @typedef {object} LabelKind
 * @property {(key: string) => string} heading
 * @property {(key: string) => string} chip its text in the list of labels
 * @property {(key: string) => string | undefined} [cover] what that list says instead, if it must not tell yet
 * @property {(key: string) => Child} editor its controls, which carry their own keys
 * @property {(answer: Answer) => Child} brief someone's answer, for an adjudicator
 * @property {(key: string) => number | undefined} [moment] the time to show when it is selected
 */
