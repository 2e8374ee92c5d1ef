package archive

import (
	"bytes"
	"encoding/json"
	"os"
	"time"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/xiangqi/record"
)

const historyVersion = 1

// A stepJSON is one line of a history's file. Its games are as [record.WriteJSON] writes them.
type stepJSON struct {
	Version  int          `json:"version"`
	Time     time.Time    `json:"time"`
	Reverted bool         `json:"reverted,omitzero"`
	Changes  []changeJSON `json:"changes"`
}

type changeJSON struct {
	ID       ID              `json:"id"`
	File     string          `json:"file"`
	Part     string          `json:"part"`
	Number   int             `json:"number,omitempty"`
	Previous ID              `json:"previous,omitempty"`
	Next     ID              `json:"next,omitempty"`
	Before   json.RawMessage `json:"before,omitempty"`
	After    json.RawMessage `json:"after,omitempty"`
}

// write stores the history. Where that fails so does the save that follows, which is reported; the history is whole in memory.
func (h *history) write() {
	if h.path == "" {
		return
	}
	var content []byte
	for _, s := range h.steps {
		if s.line == nil {
			out := stepJSON{Version: historyVersion, Time: s.time, Reverted: s.reverted}
			for _, c := range s.changes {
				out.Changes = append(out.Changes, changeJSON{c.ID, c.File, c.Part, c.Number, c.Previous, c.Next, marshal(c.Before), marshal(c.After)})
			}
			s.line, _ = json.Marshal(out)
		}
		content = append(append(content, s.line...), '\n')
	}
	if atomicfile.WriteFile(h.path, content) == nil {
		h.info, _ = os.Stat(h.path)
	}
}

func marshal(g *record.Game) json.RawMessage {
	var text bytes.Buffer
	if g != nil {
		_ = record.WriteJSON(&text, []*record.Game{g}, nil) // its file has taken it
	}
	return text.Bytes()
}

// read passes over the lines that are damaged or of a later version.
func (h *history) read() {
	content, _ := os.ReadFile(h.path)
	h.steps = nil
	for line := range bytes.Lines(content) {
		var in stepJSON
		if json.Unmarshal(line, &in) != nil || in.Version != historyVersion {
			continue
		}
		s := &step{time: in.Time, reverted: in.Reverted, line: bytes.TrimSpace(line)}
		for _, c := range in.Changes {
			if before, after := unmarshal(c.Before), unmarshal(c.After); (before == nil) == (c.Before == nil) && (after == nil) == (c.After == nil) && before != after {
				s.changes = append(s.changes, change{c.ID, c.File, c.Part, c.Number, c.Previous, c.Next, before, after})
			}
		}
		if len(s.changes) > 0 && len(s.changes) == len(in.Changes) {
			h.steps = append(h.steps, s)
		}
	}
}

func unmarshal(text json.RawMessage) *record.Game {
	for g, err := range record.Read(bytes.NewReader(text), nil) {
		if err == nil {
			return g
		}
	}
	return nil
}
