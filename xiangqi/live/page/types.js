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
 * @property {Rival[]} [rivals] what else the camera may have seen
 * @property {boolean} [pending] seen, and not yet in the record
 * @property {string} [illegal] why
 * @property {Square[]} [points] those that make it illegal
 * @property {Ply[][]} [variations] each replaces this ply and all that follow
 */

/** @typedef {Ply & {confidence?: number, rest?: Ply[]}} Rival another reading of a move, and the moves that follow in that reading */

/**
 * @typedef {object} Summary
 * @property {string} id in the archive; "" for a game that has only been set up
 * @property {number} number in its file
 * @property {number} [board]
 * @property {string} date as 2030-05-06, or ""
 * @property {string} red
 * @property {string} black
 * @property {string} event
 * @property {Result} result
 * @property {number} length in plies
 * @property {number} [doubts]
 * @property {boolean} [foreign] it is of a file that was opened, and is not in the archive
 */

/** @typedef {{start: FEN, plies: Ply[]}} Moves */
/** @typedef {Summary & Moves & {startDoubtful?: boolean, previous?: Summary, canUndo?: boolean, canRedo?: boolean}} Game */
/** @typedef {{games: Summary[], total: number, deleted?: Summary[], folder?: string}} Listing */

/**
 * @typedef {object} Source
 * @property {'none' | 'running' | 'stalled' | 'ended'} state
 * @property {boolean} [own] it is the server's
 * @property {boolean} [shared] it is the first board's
 * @property {string} [name]
 * @property {number} [percent]
 * @property {number} [boards] in view, if there are several and only one is followed
 * @property {string} [error]
 * @property {'no_board' | 'too_small' | 'cut_off' | 'covered'} [advice]
 */

/**
 * All that is known of one board.
 * @typedef {object} View
 * @property {number} board
 * @property {boolean} started a game has been seen on the board
 * @property {Game} game the one in progress
 * @property {FEN} [aside] what stands on the board while the players go over the game
 * @property {Rival[]} [candidates] for the last move
 * @property {{kind: string, code: string, points?: Square[]}} [trouble]
 * @property {Side} [engine] the side that it plays
 * @property {number} [level] of the built-in engine
 * @property {Ply} [reply] the engine's, yet to be played
 * @property {{played?: Ply, points?: Square[]}} [misplaced] what was done in its place
 * @property {boolean} [casual]
 * @property {boolean} [screen] the engine answers without a camera too
 * @property {Source} source
 * @property {string} [unsaved] why the record's file is not up to date
 */

/**
 * What a room sees of one board.
 * @typedef {object} Tile
 * @property {number} board
 * @property {string} red
 * @property {string} black
 * @property {Result} result
 * @property {FEN} fen
 * @property {Ply} [last]
 * @property {Move} [reply]
 * @property {number} [doubts]
 * @property {Source['state']} source
 */

/**
 * What has changed. The first news of a connection is whole.
 * @typedef {{whole?: boolean, tiles?: Tile[], view?: View, archive?: number}} News
 */

/**
 * One way to take the moves that a person has played into a game.
 * @typedef {object} Proposal
 * @property {'replace' | 'insert' | 'reorder' | 'append' | 'remove'} kind
 * @property {number} at the steps before it
 * @property {number} count the steps that give way
 * @property {Move[]} moves
 * @property {Ply[]} removed
 * @property {Ply[]} added
 * @property {number} kept how many later moves stay
 * @property {number} lost how many can no longer follow, and are set aside
 * @property {Game} game as it would be
 */

/**
 * @typedef {object} Session
 * @property {boolean} organiser
 * @property {string} [watchToken]
 * @property {string} [publicURL] for other devices, without a token
 * @property {string} [localURL] for this computer, over plain HTTP
 * @property {boolean} [shareAll] spectators see the games of every day
 */

/** @typedef {{fen: FEN, invalid?: string, points?: Square[], moves: Ply[]}} Position */
/** @typedef {{width: number, height: number, points: [number, number][]}} Place where the board lies in a picture */
/** @typedef {[number, number][]} Corners as shares of a picture's width and height, Red's two first */
/** @typedef {Place & {fen: FEN, doubtful: Square[]}} Reading */
/** @typedef {{score: number, mate?: number, expectation: number, depth: number, line: Ply[]}} Evaluation from Red's side */
/** @typedef {{index: number, played: Ply, loss: number, blunder: boolean, better: Evaluation}} Mistake */
/** @typedef {{side: Side, first: number, last: number, loss: number, costliest?: Mistake}} Decline a loss by no one mistake */
/** @typedef {{expectations: (number | null)[], mistakes: Mistake[], declines: Decline[]}} Review */

/**
 * @typedef {{command: 'undo' | 'new' | 'revert' | 'redo' | 'delete' | 'join'}
 *   | {command: 'confirm' | 'split', ply?: number}
 *   | {command: 'move' | 'correct', move: Move, ply?: number}
 *   | {command: 'position', fen: FEN}
 *   | {command: 'tag', name: string, value: string}
 *   | {command: 'result', result: string}
 *   | {command: 'engine', side: string, level?: number}} Command
 */

export {};
