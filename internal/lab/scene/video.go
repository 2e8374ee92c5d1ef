package scene

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
)

// A Video is a game at a natural pace, in continuous time. The players' hands overlap in bursts, slide or
// lift their pieces, hover, capture in three ways, lift a piece and put it back, and rest. An onlooker points.
type Video struct {
	// Released is when the fingers let go of each move, and Length when all is over.
	Released []time.Duration
	Length   time.Duration

	scene *Scene
	rng   random
	hands [3]actor // Red's, Black's and the onlooker's
	cues  []cue    // still to come, in order
}

// An actor is one hand. Times are in seconds.
type actor struct {
	Occluder
	home r2.Vec  // out of the picture
	grip float64 // how far its tip is from the middle of a piece that it holds
	path []waypoint

	holding bool
	held    xiangqi.Square // where that piece came from
	lift    float64
}

type waypoint struct {
	time float64
	at   r2.Vec
}

// A cue is something that happens to the pieces.
type cue struct {
	time float64
	do   func()
}

// Film plans the playing of some moves from the scene's position.
func (s *Scene) Film(moves []xiangqi.Move) *Video {
	v := &Video{scene: s, rng: newRandom(s.rng.seed())}
	for i, from := range [3]float64{math.Pi / 2, -math.Pi / 2, pick(&v.rng, 0, math.Pi)} {
		a := &v.hands[i]
		a.Occluder = *s.Reach(JointedHand, 0)
		a.From, a.grip = from+v.rng.within(0.4), v.rng.between(0, 0.5)
		a.home = r2.Add(s.Board.Middle(), r2.Scale(9, heading(a.From)))
		a.path = []waypoint{{0, a.home}}
	}
	s.Occluders = nil
	placement, now, burst := s.Placement(), 1.0, 0
	for _, m := range moves {
		if burst--; burst < 0 {
			now = v.think(now, &placement, placement[m.From].Side())
			if v.rng.chance(0.35) {
				burst = 1 + v.rng.intN(6)
			}
		}
		now = v.play(now, &placement, m)
		v.Released = append(v.Released, seconds(now))
	}
	for i := range v.hands {
		v.hands[i].glide(v.hands[i].home, 0.5)
	}
	v.Length = seconds(now + 2.5)
	slices.SortStableFunc(v.cues, func(a, b cue) int { return cmp.Compare(a.time, b.time) })
	return v
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// reach brings a hand to a point, no sooner than at a time, and returns when it is there.
func (v *Video) reach(a *actor, sq xiangqi.Square, soonest float64) float64 {
	last, way := a.path[len(a.path)-1], v.rng.between(0.3, 0.55)
	start := max(last.time, soonest-way)
	a.path = append(a.path, waypoint{start, last.at}, waypoint{start + way, v.over(a, sq)})
	return a.wait(v.rng.between(0.08, 0.2))
}

func (v *Video) over(a *actor, sq xiangqi.Square) r2.Vec {
	return r2.Add(v.scene.Board.At(Point(sq)), r2.Scale(a.grip, heading(a.From)))
}

// glide takes a hand on from where it is, and returns when it has arrived.
func (a *actor) glide(to r2.Vec, duration float64) float64 {
	a.path = append(a.path, waypoint{a.path[len(a.path)-1].time + duration, to})
	return a.path[len(a.path)-1].time
}

func (a *actor) wait(duration float64) float64 { return a.glide(a.path[len(a.path)-1].at, duration) }

func (v *Video) at(time float64, do func()) { v.cues = append(v.cues, cue{time, do}) }

// think fills the time before a side's move, and returns when that is over.
func (v *Video) think(now float64, placement *xiangqi.Placement, side xiangqi.Side) float64 {
	anywhere := func() xiangqi.Square { return xiangqi.Square(v.rng.intN(xiangqi.NumSquares)) }
	switch sq := anywhere(); {
	case v.rng.chance(0.1):
		a := &v.hands[2]
		v.reach(a, sq, now+0.7)
		a.glide(v.over(a, anywhere()), v.rng.between(0.4, 1.5))
		a.glide(a.home, 0.5)
	case placement[sq] != xiangqi.NoPiece && placement[sq].Side() == side:
		a := &v.hands[side]
		v.at(v.reach(a, sq, now+0.7), func() { a.holding, a.held, a.lift = true, sq, 0.3 })
		a.glide(r2.Add(v.over(a, sq), r2.Vec{X: v.rng.within(0.8), Y: v.rng.within(0.8)}), v.rng.between(0.3, 0.8))
		v.at(a.glide(v.over(a, sq), 0.4), func() { a.holding = false; v.scene.Replace(v.scene.At(sq)) })
		now = a.glide(a.home, 0.4)
	}
	return now + v.rng.between(1, 3)
}

// play plans a move that begins no sooner than now, and returns when the fingers let go.
func (v *Video) play(now float64, placement *xiangqi.Placement, m xiangqi.Move) (released float64) {
	s, rng, a := v.scene, &v.rng, &v.hands[placement[m.From].Side()]
	now += rng.between(0.15, 0.6)
	if placement[m.To] != xiangqi.NoPiece && rng.chance(0.6) { // the captured piece goes first, into the palm or off the board
		v.at(v.reach(a, m.To, now), func() { s.Take(m.To) })
		if rng.chance(0.5) {
			a.glide(a.home, 0.4)
		}
	}
	lift := pick(rng, 0, 0.3, 0.5)
	v.at(v.reach(a, m.From, now), func() { a.holding, a.held, a.lift = true, m.From, lift })
	if rng.chance(0.08) {
		a.glide(r2.Add(v.over(a, m.To), r2.Vec{X: float64(rng.intN(3) - 1), Y: float64(rng.intN(3) - 1)}), 0.4)
		a.wait(rng.between(0.2, 1.2))
	}
	v.at(a.glide(v.over(a, m.To), rng.between(0.25, 0.55)), func() { a.holding = false; s.Move(m) })
	released = a.wait(rng.between(0.05, 0.25))
	if rng.chance(0.25) { // it rests over the back rank
		a.glide(r2.Add(r2.Add(s.Board.Middle(), r2.Vec{X: rng.within(4)}), r2.Scale(rng.between(3.5, 5), heading(a.From))), 0.4)
	} else {
		a.glide(a.home, rng.between(0.3, 0.5))
	}
	placement[m.To], placement[m.From] = placement[m.From], xiangqi.NoPiece
	return released
}

// Show sets the scene to a time, which must not go back.
func (v *Video) Show(at time.Duration) {
	now, s := at.Seconds(), v.scene
	for ; len(v.cues) > 0 && v.cues[0].time <= now; v.cues = v.cues[1:] {
		v.cues[0].do()
	}
	s.Occluders = nil
	for i := range v.hands {
		a := &v.hands[i]
		if a.Tip = a.place(now); a.holding {
			p := s.At(a.held)
			p.Lift, p.Offset = a.lift, r2.Sub(a.Tip, v.over(a, a.held))
		}
		if a.Tip != a.home {
			s.Occluders = append(s.Occluders, a.Occluder)
		}
	}
}

// place returns where a hand is at a time. It speeds up and slows down between its waypoints.
func (a *actor) place(now float64) r2.Vec {
	i := slices.IndexFunc(a.path, func(w waypoint) bool { return w.time > now })
	if i < 0 {
		return a.path[len(a.path)-1].at
	}
	from, to := a.path[i-1], a.path[i]
	t := (now - from.time) / (to.time - from.time)
	return r2.Add(from.at, r2.Scale(t*t*(3-2*t), r2.Sub(to.at, from.at)))
}
