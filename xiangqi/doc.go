// Package xiangqi holds the rules of Chinese chess: positions, moves, FEN and
// the outcome of a game.
//
// Points are named as in ICCS. Files a to i run from Red's left and ranks 0 to
// 9 from Red's back rank, so the generals start on e0 and e9.
//
// People at real boards ignore checks and set pieces anywhere, so a [Position]
// may hold any placement at all, and every method works on it. Whether a game
// could reach it is a separate question, which [Position.Validate] answers.
//
// Every type but [Game] is a plain value that no method changes, safe for
// concurrent use. A Game may be read by many goroutines or changed by one.
package xiangqi
