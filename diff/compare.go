package diff

import (
	"errors"
	"fmt"
	"image"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/morph"
)

// ErrTooLarge is wrapped by the error for a board with too many places to view.
var ErrTooLarge = errors.New("the board is too large to compare")

// A Change is what happened at one point or cell of a board.
type Change struct {
	// Area is the share of the place that lies in the blobs of step 7. A piece
	// that came or went gives much, and so does a hard shadow.
	Area float64
	// Likeness is the correlation, up to 1, of the lines and marks in the two views,
	// over one cell and allowing a slight shift. Light hardly lowers it, while a
	// piece that was only turned does. A place that is blank in both views has 1.
	Likeness float64
	// Visible is the share of the place that both pictures show.
	Visible float64
	// Covered says that something which reaches in from beyond the board, such as
	// an arm, hides the place. It goes by shape and by the loss of detail, not by colour.
	Covered bool
}

// A Comparison is the result of [Compare]. Its pictures have the coordinates of the views.
type Comparison struct {
	// Difference is the change that the light does not explain. 70 levels are a factor of 2 in some channel.
	Difference *image.Gray
	// Threshold is the least difference that counted as a change.
	Threshold uint8
	// Steps holds the nine steps, as run on Difference.
	Steps *Steps
	// Intruder is what reaches in from beyond the board.
	Intruder *morph.Mask
	// Aligned says that the views coincide so closely that the camera cannot have moved.
	// If they do not, [grid.Follow] may align them better.
	Aligned bool

	cols    int
	changes []Change
}

// At returns the change at a point or cell. It panics outside the board.
func (c *Comparison) At(col, row int) Change { return c.changes[row*c.cols:][:c.cols][col] }

// CompareOptions are the options of [Compare]. Nil means the defaults.
type CompareOptions struct {
	// Threshold is the least value of [Comparison.Difference] that counts as a change.
	// Zero sets it from the noise of the two views.
	Threshold uint8
}

// Compare returns what changed between two views of one board. If the camera
// may have moved, make the second view from the lattice that [grid.Follow] gives.
func Compare(before, after *View, opts *CompareOptions) (*Comparison, error) {
	cols, rows := before.lattice.Size()
	if c, r := after.lattice.Size(); c != cols || r != rows || before.picture.Rect != after.picture.Rect {
		return nil, errors.New("the two views are of boards with different layouts")
	}
	if before.picture.Rect.Empty() {
		return nil, fmt.Errorf("%w: %d×%d places", ErrTooLarge, cols, rows)
	}
	l := measureLight(before, after)
	c := &Comparison{
		Difference: l.difference(before, after),
		Steps:      new(Steps),
		cols:       cols,
		changes:    make([]Change, cols*rows),
	}
	if opts != nil {
		c.Threshold = opts.Threshold
	}
	if c.Threshold == 0 {
		c.Threshold = noiseThreshold(c.Difference)
	}
	err := c.Steps.RunDifference(c.Difference, &StepOptions{
		Low:         c.Threshold,
		CloseRadius: cell / 12,
		Tall:        image.Pt(cell/8, cell/3),
		Wide:        image.Pt(cell/3, cell/8),
		Parallel:    true,
		AreaOver:    cell * cell / 12,
	})
	if err != nil {
		return nil, err
	}
	c.Intruder = intruder(before, after, l, c.Threshold)
	coincide := 0
	for i := range c.changes {
		c.changes[i] = c.measure(before, after, i%cols, i/cols)
		if likeness(before, after, before.around(i%cols, i/cols, cell), -1) > 0.92 {
			coincide++
		}
	}
	c.Aligned = 10*coincide >= 9*len(c.changes)
	return c, nil
}

// noiseThreshold returns a level well above the median difference, which is
// noise as long as most of the board is unchanged.
func noiseThreshold(difference *image.Gray) uint8 {
	var counts [256]int
	for _, v := range difference.Pix {
		counts[v]++
	}
	median, rest := 0, len(difference.Pix)/2
	for ; rest >= counts[median]; median++ {
		rest -= counts[median]
	}
	return uint8(min(8+3*median, 60))
}

func (c *Comparison) measure(before, after *View, col, row int) Change {
	const side = cell * 2 / 3
	var changed, visible, hidden float64
	r := before.around(col, row, side)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if before.shows(x, y) && after.shows(x, y) {
				visible++
			}
			if c.Steps.Both.Bit(x, y) {
				changed++
			}
			if c.Intruder.Bit(x, y) {
				hidden++
			}
		}
	}
	return Change{
		Area:     changed / (side * side),
		Likeness: min(likeness(before, after, r, 0.95), likeness(before, after, before.around(col, row, cell), 0.95)),
		Visible:  visible / (side * side),
		Covered:  hidden > side*side/2,
	}
}

// faint is the mean square of detail that is no more than a camera's noise.
const faint = 0.01 * 0.01

// likeness returns the best correlation of the detail of two views over r.
// It tries shifts of a pixel only if the views fall short of enough as they lie.
func likeness(before, after *View, r image.Rectangle, enough float32) float64 {
	a, b := before.detail.Energy(r), after.detail.Energy(r)
	if noise := faint * float32(r.Dx()*r.Dy()); max(a, b) < 4*noise {
		return 1
	}
	score := field.Correlation(field.Dot(before.detail, after.detail, r, image.Point{}), a, b, r)
	if score < enough {
		_, score = field.Match(before.detail, after.detail, r, 1).Peak()
	}
	return float64(score)
}
