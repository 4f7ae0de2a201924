package roster

import "hellapagos/internal/protocol"

// How much of a file a grid shows.
const (
	gridTopRows    = 200
	gridBottomRows = 20
	gridColumns    = 100
	gridCellRunes  = 120
)

// Grid shows a file's top and bottom as Read divides them, with the rows that the choices name, and one more.
func (f *File) Grid(choices Choices, also int) protocol.RosterGrid {
	found, _ := f.locate(choices)
	grid := protocol.RosterGrid{RosterLayout: found.layout(), Rows: []protocol.RosterGridRow{}}
	if f.undecoded != nil {
		grid.Encodings = samples(f.undecoded)
	}
	for i := 0; f.workbook && i < len(f.sheets); i++ {
		grid.Sheets = append(grid.Sheets, f.sheets[i].Name)
	}
	rows := f.starts(max(found.sheet, 1), choices.Skip)[0]
	rows.separator = found.header.separator
	var later []protocol.RosterGridRow
	for {
		cells, err := rows.next()
		if err != nil {
			break
		}
		if isBlank(cells) {
			continue
		}
		grid.Filled++
		later = append(later, protocol.RosterGridRow{Row: rows.row, Cells: cells})
		if len(later) > gridBottomRows {
			if row := later[0].Row; len(grid.Rows) < gridTopRows || row == also || choices.Skip[row] || choices.Keep[row] {
				grid.Rows = append(grid.Rows, later[0])
			}
			later = later[1:]
		}
	}
	grid.Rows = append(grid.Rows, later...)
	if also > 0 && also == rows.row && rows.rest != "" {
		// This row could not be divided, and the organiser needs it in order to leave it out.
		grid.Rows = append(grid.Rows, protocol.RosterGridRow{Row: also, Cells: []string{rows.rest[:rows.plainLength(rows.rest)]}})
	}
	for i, row := range grid.Rows {
		grid.Rows[i].Cells = make([]string, min(len(row.Cells), gridColumns))
		for at := range grid.Rows[i].Cells {
			grid.Rows[i].Cells[at] = shorten(trim(row.Cells[at]), gridCellRunes)
		}
	}
	return grid
}
