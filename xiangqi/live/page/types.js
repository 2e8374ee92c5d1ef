// The answers of the server, as view.go and its neighbours write them.

/** @typedef {string} Square a point, from "a0" to "i9" */
/** @typedef {string} Move two points, such as "h2e2" */
/** @typedef {string} FEN */
/** @typedef {'red' | 'black'} Side */
/** @typedef {'*' | '1-0' | '0-1' | '1/2-1/2'} Result */

/**
 * A move or, without one, a change of position.
 * @typedef {object} Ply
 * @property {Move} [move]
 * @property {Side} side
 * @property {number} number of the move, as it is printed
 * @property {number} [ply] among the moves of the main line, from 1
 * @property {string} chinese
 * @property {string} wxf
 * @property {FEN} fen the position after it
 * @property {boolean} [check]
 * @property {string} [comment]
 * @property {boolean} [doubtful]
 * @property {boolean} [pending] seen, and not yet in the record
 * @property {string} [illegal] why
 * @property {Ply[][]} [variations] each replaces this ply and all that follow
 */

/** @typedef {Ply & {confidence?: number}} Candidate */
/** @typedef {{number: number, red: string, black: string, event: string, result: Result, length: number}} Summary */
/** @typedef {Summary & {start: FEN, plies: Ply[]}} Game */

/**
 * @typedef {object} Source
 * @property {'none' | 'running' | 'stalled' | 'ended'} state
 * @property {boolean} [own] it is the server's
 * @property {string} [name]
 * @property {number} [percent]
 * @property {string} [error]
 * @property {'no_board' | 'too_small' | 'cut_off' | 'covered'} [advice]
 */

/**
 * @typedef {object} View
 * @property {boolean} started a game has been seen on the board
 * @property {Game} game the one in progress
 * @property {Summary[]} games all that have moves
 * @property {FEN} [aside] what stands on the board while the players go over the game
 * @property {Candidate[]} [candidates] for the last move
 * @property {{kind: string, reason: string, points?: Square[]}} [trouble]
 * @property {Side} [engine] the side that it plays
 * @property {number} [level] of the built-in engine
 * @property {Ply} [reply] the engine's, yet to be played
 * @property {string} [misplaced] what was played in its place
 * @property {Source} source
 * @property {string} [output] the record's file
 * @property {string} [unsaved] why it is not up to date
 */

/** @typedef {{organiser: boolean, watchToken?: string, spectatorURL?: string, organiserURL?: string}} Session */
/** @typedef {{fen: FEN, invalid?: string, moves: Ply[]}} Position */
/** @typedef {{width: number, height: number, points: [number, number][]}} Place where the board lies in a picture */
/** @typedef {Place & {fen: FEN, doubtful: Square[]}} Reading */
/** @typedef {{score: number, mate?: number, expectation: number, depth: number, line: Ply[]}} Evaluation from Red's side */
/** @typedef {{index: number, played: Ply, loss: number, blunder: boolean, better: Evaluation}} Mistake */
/** @typedef {{expectations: (number | null)[], mistakes: Mistake[]}} Review */

/**
 * @typedef {{command: 'confirm' | 'undo' | 'new'}
 *   | {command: 'move' | 'correct', move: Move, ply?: number}
 *   | {command: 'position', fen: FEN}
 *   | {command: 'tag', game: number, name: string, value: string}
 *   | {command: 'result', game: number, result: string}
 *   | {command: 'engine', side: string}} Command
 */

export {};
