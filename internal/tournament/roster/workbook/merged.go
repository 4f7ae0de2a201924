package workbook

import (
	"slices"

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

// mergedDown finds none in a sheet that has no cells, such as a chart.
func mergedDown(book *excelize.File, sheet string) *merges {
	ranges, _ := book.GetMergeCells(sheet, true)
	found := &merges{}
	for _, cells := range ranges {
		left, top, _ := excelize.CellNameToCoordinates(cells.GetStartAxis())
		right, bottom, _ := excelize.CellNameToCoordinates(cells.GetEndAxis())
		if left >= 1 && left == right && top < bottom {
			found.waiting = append(found.waiting, span{column: left, top: top, bottom: bottom})
		}
	}
	slices.SortFunc(found.waiting, func(a, b span) int { return a.top - b.top })
	return found
}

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
			m.open = append(m.open, s)
		}
	}
	return cells
}
