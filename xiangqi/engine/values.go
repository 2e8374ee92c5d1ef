package engine

import "github.com/crescent/crescent/xiangqi"

// A value is a score with all pieces on the board and one with none. The
// evaluation blends the two by the phase.
type value struct{ early, late int }

func (v *value) add(w value, times int) {
	v.early += w.early * times
	v.late += w.late * times
}

// material shifts with the phase: as the board empties a cannon loses its
// screens, and a horse its obstacles.
var material = [8]value{
	xiangqi.Advisor:  {150, 130},
	xiangqi.Elephant: {150, 130},
	xiangqi.Horse:    {390, 450},
	xiangqi.Chariot:  {900, 950},
	xiangqi.Cannon:   {440, 410},
	xiangqi.Soldier:  {45, 85},
}

// worth is the rough value of a piece, for ordering captures.
var worth = [8]int{
	xiangqi.General:  1500,
	xiangqi.Advisor:  150,
	xiangqi.Elephant: 150,
	xiangqi.Horse:    420,
	xiangqi.Chariot:  920,
	xiangqi.Cannon:   430,
	xiangqi.Soldier:  90,
}

// phaseWeights sum to fullPhase at the start of a game.
var phaseWeights = [8]int{xiangqi.Horse: 1, xiangqi.Cannon: 1, xiangqi.Chariot: 2}

const fullPhase = 16

// A chart gives a bonus for each point of files a to e, which the other files
// mirror. It is laid out as the owner sees the board, back rank last.
type chart [xiangqi.NumRanks][5]int

var (
	generalChart = chart{
		7: {3: -55, 4: -50},
		8: {3: -35, 4: -30},
		9: {3: -8, 4: 6},
	}
	advisorChart = chart{
		7: {3: -6},
		8: {4: 10},
	}
	elephantChart = chart{
		5: {2: -4},
		7: {0: -10, 4: 16},
	}
	horseChart = chart{
		{-5, 0, 5, 10, 0},
		{0, 15, 55, 30, 10},
		{10, 25, 35, 45, 25},
		{10, 40, 35, 45, 30},
		{5, 25, 28, 32, 32},
		{0, 15, 24, 24, 25},
		{0, 8, 16, 14, 16},
		{0, 4, 14, 12, 4},
		{-12, -4, 0, 0, -35},
		{-20, -14, -6, -12, -20},
	}
	chariotChart = chart{
		{14, 16, 14, 24, 22},
		{14, 20, 16, 32, 34},
		{12, 16, 14, 26, 26},
		{16, 24, 24, 32, 30},
		{16, 22, 22, 28, 28},
		{14, 24, 20, 28, 28},
		{4, 14, 10, 22, 22},
		{-2, 12, 8, 18, 14},
		{0, 12, 8, 20, 0},
		{-18, 8, 4, 16, 0},
	}
	cannonChart = chart{
		{22, 18, 4, -10, -18},
		{8, 8, 0, -8, -18},
		{6, 6, 0, -8, -4},
		{2, 4, 6, 4, 16},
		{0, 2, 2, 2, 18},
		{0, 2, 6, 2, 18},
		{0, 0, 0, 0, 12},
		{4, 2, 10, 10, 24},
		{0, 4, 4, 6, 10},
		{0, 0, 2, 6, 4},
	}
	soldierChart = chart{
		{0, 0, 5, 10, 15},
		{30, 50, 80, 115, 125},
		{35, 60, 80, 100, 105},
		{40, 55, 70, 80, 85},
		{30, 40, 55, 55, 65},
		{2, 0, 16, 0, 26},
		{0, 0, 0, 0, 22},
	}
)

// charts holds each kind's chart, and the percentage of it that is left late.
var charts = [8]struct {
	*chart
	late int
}{
	xiangqi.General:  {&generalChart, 20},
	xiangqi.Advisor:  {&advisorChart, 60},
	xiangqi.Elephant: {&elephantChart, 60},
	xiangqi.Horse:    {&horseChart, 80},
	xiangqi.Chariot:  {&chariotChart, 50},
	xiangqi.Cannon:   {&cannonChart, 30},
	xiangqi.Soldier:  {&soldierChart, 80},
}

// placed is material and chart together, by piece and point.
var placed = func() (all [16][xiangqi.NumSquares]value) {
	for kind := xiangqi.General; kind <= xiangqi.Soldier; kind++ {
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			file, row := sq.File(), xiangqi.NumRanks-1-sq.Rank()
			bonus := charts[kind].chart[row][min(file, xiangqi.NumFiles-1-file)]
			v := value{material[kind].early + bonus, material[kind].late + bonus*charts[kind].late/100}
			if kind == xiangqi.Soldier && row == 0 {
				v.late /= 2 // it can only shuffle along the last rank
			}
			all[xiangqi.NewPiece(xiangqi.Red, kind)][sq] = v
			all[xiangqi.NewPiece(xiangqi.Black, kind)][xiangqi.SquareAt(file, row)] = v
		}
	}
	return all
}()
