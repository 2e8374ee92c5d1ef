// Package robot answers the moves on a physical board: it turns an engine's
// reply into the steps of an arm, and checks by camera that the reply was played.
//
// A [Player] does all of that beside a [vision.Tracker]. [Plan] gives the steps of
// any move, and [Arrange] those that set up any position. The package drives no hardware and plans no paths.
//
// Plan and Arrange are safe for concurrent use; a Player is not.
package robot
