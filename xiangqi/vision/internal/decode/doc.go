// Package decode turns the costs that pictures give each point into what was played. It sees no
// pixels, and is the only place that prices a move. Costs are negative log-probabilities, in nats.
//
// A [Decoder] follows a video. It is a semi-Markov model (Yu, "Hidden semi-Markov models", 2010) that is
// searched with a beam: a hypothesis is all that the players have done, and pays a prior for each
// [Action] and what each [Sighting] charges for its position. [Explain] does the like for a lone pair of photos.
package decode
