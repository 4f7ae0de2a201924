package workbook

import (
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// span is a cell that is merged with those below it, as a team's is beside its members.
type span struct {
	column, top, bottom int
	value               string
}

// merges gives each row of a span the span's value. The file keeps it in the first row only.
type merges struct {
	waiting, open []span
}

// add takes a range such as B4:B6, and passes over one that is not within a column.
func (m *merges) add(cells string) {
	first, last, _ := strings.Cut(cells, ":")
	left, top, _ := excelize.CellNameToCoordinates(first)
	right, bottom, _ := excelize.CellNameToCoordinates(last)
	if left >= 1 && left == right && top < bottom {
		m.waiting = append(m.waiting, span{column: left, top: top, bottom: bottom})
	}
}

func (m *merges) sort() { slices.SortFunc(m.waiting, func(a, b span) int { return a.top - b.top }) }

// fill must see the rows in order. It leaves an empty row empty.
func (m *merges) fill(cells []string, row int) []string {
	m.open = slices.DeleteFunc(m.open, func(s span) bool { return s.bottom < row })
	for i := 0; i < len(m.open) && len(cells) > 0; i++ {
		s := m.open[i]
		cells = append(cells, make([]string, max(s.column-len(cells), 0))...)
		cells[s.column-1] = s.value
	}
	for ; len(m.waiting) > 0 && m.waiting[0].top <= row; m.waiting = m.waiting[1:] {
		if s := m.waiting[0]; s.column <= len(cells) {
			s.value = cells[s.column-1]
			// A column has one span at a time, which bounds the work on a sheet whose ranges overlap.
			m.open = append(slices.DeleteFunc(m.open, func(other span) bool { return other.column == s.column }), s)
		}
	}
	return cells
}
