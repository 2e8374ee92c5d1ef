package table

import "github.com/crescent/crescent/xiangqi/vision"

// See has the table's tracker report what a camera might have shown it, without any pixels.
func (t *Table) See(call func(*vision.Tracker) []vision.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.catchUp()
	t.tracked(call(t.tracker))
}
