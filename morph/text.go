package morph

import (
	"fmt"
	"image"
	"strings"
)

// String draws m as text, a line to a row, with '#' for foreground and '.' for
// background.
func (m *Mask) String() string {
	var text strings.Builder
	for y := m.rect.Min.Y; y < m.rect.Max.Y; y++ {
		if y > m.rect.Min.Y {
			text.WriteByte('\n')
		}
		for x := m.rect.Min.X; x < m.rect.Max.X; x++ {
			if m.Bit(x, y) {
				text.WriteByte('#')
			} else {
				text.WriteByte('.')
			}
		}
	}
	return text.String()
}

// MustParse returns the mask that picture draws as [Mask.String] would, with its
// origin at (0, 0). Any white space parts the rows. It is meant for literals, and
// panics on other characters and on rows of unequal length.
func MustParse(picture string) *Mask {
	rows := strings.Fields(picture)
	if len(rows) == 0 {
		return new(Mask)
	}
	m := NewMask(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		if len(row) != len(rows[0]) || strings.Trim(row, "#.") != "" {
			panic(fmt.Sprintf("morph: row %q is not %d characters of '#' and '.'", row, len(rows[0])))
		}
		for x, c := range row {
			m.SetBit(x, y, c == '#')
		}
	}
	return m
}
