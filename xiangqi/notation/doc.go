// Package notation writes and reads one xiangqi move as text.
//
// [Format] writes the standard: Chinese (炮二平五), WXF (C2.5) or ICCS (h2e2).
// [Parse] reads what people type. It tells the notation from the text, and
// finds the move by holding the text against the legal moves. Besides those
// three it reads Vietnamese (M8.7) and the algebraic of XBoard and pychess (Che2).
// Readers of running text use [Scan]. [Diagram] draws a whole position as text.
//
// Everything in the package is safe for concurrent use.
package notation
