package live

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

const (
	// evidenceFolder lies in the archive's. Its name holds the version of the pictures' layout.
	evidenceFolder = ".crescent-pictures-1"
	// evidenceCell is a cell's width in pixels: the characters can be read, and a picture takes about 40 KB.
	evidenceCell = 48
	// keptSnapshots are a board's latest, in memory. There are about two to a move, and a doubt arises within a few moves.
	keptSnapshots = 64
	// longestGap is how many plies may have gone unseen around a doubtful one: twice the most in the edited broadcasts.
	longestGap = 16
)

// A snapshot is a picture of the board, with what the table took it to show.
type snapshot struct {
	shown xiangqi.Placement
	plies int // committed by then
	jpeg  []byte
}

// A witness takes a snapshot whenever a table sees a move or commits one, and keeps those around a doubtful ply.
type witness struct {
	mu        sync.Mutex
	snapshots []snapshot
	game      *record.Game    // as it was last looked through
	kept      map[string]bool // the doubtful plies whose pictures are kept, by their names
}

// see is given a frame, and the table's state after it. It keeps the pictures in folder, unless that is "".
func (w *witness) see(folder string, img image.Image, state table.State) error {
	if folder == "" || !state.Started || state.Board.IsZero() {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	now := snapshot{shown: state.Shown.Placement(), plies: state.Ply}
	if n := len(w.snapshots); n == 0 || w.snapshots[n-1].shown != now.shown || w.snapshots[n-1].plies != now.plies {
		var err error
		if now.jpeg, err = overhead(img, state.Board); err != nil {
			return err
		}
		w.snapshots = append(w.snapshots[max(0, n+1-keptSnapshots):], now)
	} else if state.Record == w.game {
		return nil
	}
	var errs []error
	kept := map[string]bool{}
	for i, p := range state.Record.Plies {
		if p.Doubt == 0 || p.Setup != nil {
			continue
		}
		name := evidenceName(state.GameID, state.Record, i)
		if kept[name] = w.kept[name]; !kept[name] {
			if before, after := w.around(state.Record, i); before != nil {
				kept[name], errs = true, append(errs, keepEvidence(folder, name, before, after))
			}
		}
	}
	w.game, w.kept = state.Record, kept
	return errors.Join(errs...)
}

// around returns the latest snapshot of the position after Plies[i], and the one before that of the
// position before it. Where moves came in a burst it takes the nearest that were seen. Before is nil unless it has both.
func (w *witness) around(g *record.Game, i int) (before, after []byte) {
	end := len(w.snapshots)
	find := func(step, direction int) []byte {
		for k := step; k >= 0 && k <= len(g.Plies) && (k-step)*direction < longestGap; k += direction {
			shown := g.Before(k).Placement()
			for n, s := range slices.Backward(w.snapshots[:end]) {
				if s.shown == shown {
					end = n
					return s.jpeg
				}
			}
		}
		return nil
	}
	if after = find(i+1, 1); after == nil {
		return nil, nil
	}
	return find(i, -1), after
}

// overhead returns a JPEG of the board from above, with Red at the bottom and a cell's margin. It shows no player.
func overhead(img image.Image, board vision.Board) ([]byte, error) {
	first, last := board.Plane(xiangqi.SquareAt(0, 0)), board.Plane(xiangqi.SquareAt(8, 9))
	size := image.Pt(xiangqi.NumFiles+1, xiangqi.NumRanks+1).Mul(evidenceCell)
	view := grid.NewMap(size, func(p r2.Vec) r2.Vec {
		file, rank := p.X/evidenceCell-1, xiangqi.NumRanks-p.Y/evidenceCell
		return board.Lattice().Pixel(r2.Vec{X: first.X + (last.X-first.X)*file/8, Y: first.Y + (last.Y-first.Y)*rank/9})
	}, nil)
	var b bytes.Buffer
	err := jpeg.Encode(&b, view.RGBA(nil, img), nil)
	return b.Bytes(), err
}

// evidenceName names Plies[i] by what an edit elsewhere in its game leaves alone. No part of it is the user's text.
func evidenceName(id archive.ID, g *record.Game, i int) string {
	move, repeats := g.Plies[i].Move, 0
	for _, p := range g.Plies[:i] {
		if p.Move == move {
			repeats++
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %v %d", id, move, repeats))
	return fmt.Sprintf("%x", sum[:8])
}

// keepEvidence writes a ply's two pictures, and removes the oldest beyond the limit.
func keepEvidence(folder, name string, before, after []byte) error {
	folder = filepath.Join(folder, evidenceFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil && filepath.Ext(e.Name()) == ".jpg" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, old := range files[:max(0, len(files)+2-maxEvidence)] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // another board may have
	}
	return errors.Join(err,
		atomicfile.WriteFile(filepath.Join(folder, name+"-before.jpg"), before), atomicfile.WriteFile(filepath.Join(folder, name+"-after.jpg"), after))
}

// serveEvidence gives the picture from before a ply or, if "when" says so, from after it. Without one there is no content.
func (s *Server) serveEvidence(w http.ResponseWriter, r *http.Request) error {
	id, game, err := s.gameOf(r)
	if err != nil {
		return err
	}
	suffix := "-before.jpg"
	if r.URL.Query().Get("when") == "after" {
		suffix = "-after.jpg"
	}
	ply, _ := strconv.Atoi(r.URL.Query().Get("ply"))
	if i := game.Index(ply); s.folder != "" && i < len(game.Plies) {
		if picture, err := os.ReadFile(filepath.Join(s.folder, evidenceFolder, evidenceName(id, game, i)+suffix)); err == nil {
			return sendFile(w, "image/jpeg", func(w io.Writer) error {
				_, err := w.Write(picture)
				return err
			})
		}
	}
	return sendNothing(w)
}
