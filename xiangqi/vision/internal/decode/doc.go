// Package decode turns the costs that a picture gives each point into ranked hypotheses
// of what was played. It sees no pixels, and is the only place that prices a move.
//
// The method is multiple-hypothesis tracking (Reid, "An algorithm for tracking multiple
// targets", 1979) by beam search. A [Hypothesis] is a game so far. Its cost is a negative
// log-probability in nats: the prior of each of its plies, plus what each [Observation] has
// charged for the position that it claimed. [Search.Extend] takes a [Beam] of them through
// the next observation, and [Explain] does the same for a lone pair of photos.
package decode
