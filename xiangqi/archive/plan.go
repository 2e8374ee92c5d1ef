package archive

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/xiangqi/record"
)

const planVersion = 1

// A plan holds the tags of an output's games that are yet to come. It has a
// file of its own, since an empty game in the output would be the one that is resumed.
type plan struct {
	Version int                  `json:"version"`
	Games   map[int][]record.Tag `json:"games"` // by number

	path string // or "" in memory
}

// readPlan returns the plan of a resumed output, and deletes that of any other.
func readPlan(output string, resumed bool) plan {
	p := plan{path: sidecar(output, ".plan")}
	content, err := os.ReadFile(p.path)
	if !resumed {
		_ = p.write() // if the folder cannot be written, opening the output has said so
	} else if err != nil || json.Unmarshal(content, &p) != nil || p.Version != planVersion {
		p.Games = nil
	}
	return p
}

// write stores the plan, or deletes its file if it is empty.
func (p *plan) write() error {
	if p.path == "" {
		return nil
	}
	if len(p.Games) == 0 {
		if err := os.Remove(p.path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	p.Version = planVersion
	content, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(p.path, content)
}

// Plan keeps a tag, also over a restart, for the game that will have that number. After an error it is not kept.
func (o *Output) Plan(number int, tag record.Tag) error {
	o.book.mu.Lock()
	defer o.book.mu.Unlock()
	next := plan{path: o.plan.path, Games: map[int][]record.Tag{}}
	maps.Copy(next.Games, o.plan.Games)
	next.Games[number] = append(slices.Clip(next.Games[number]), tag)
	err := next.write()
	if err == nil {
		o.plan = next
	}
	return err
}

// Planned returns the tags that [Output.Plan] keeps for a game, until one of that number is added. Of two with one name the later holds.
func (o *Output) Planned(number int) record.Tags {
	o.book.mu.Lock()
	defer o.book.mu.Unlock()
	return o.plan.Games[number]
}

// fulfil forgets the tags of a game that has been saved with them.
func (p *plan) fulfil(number int) {
	if p.Games[number] != nil {
		delete(p.Games, number)
		_ = p.write() // they are of no effect on a game that exists
	}
}
