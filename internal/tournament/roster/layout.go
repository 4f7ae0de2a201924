package roster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"hellapagos/internal/protocol"
)

// location is where a file's entrants stand.
type location struct {
	sheet  int // from 1, in a workbook
	header *header
	below  scanner
}

// locate follows the choices, and guesses the rest. With a refusal, it still gives its best guess.
func (f *File) locate(choices Choices) (location, error) {
	if choices.Sheet > len(f.sheets) {
		found, _ := f.locateIn(1, choices)
		return found, ask(asksSheet, 0, "the file has no sheet %d", choices.Sheet)
	}
	if choices.Sheet > 0 || len(f.sheets) == 1 {
		return f.locateIn(max(choices.Sheet, 1), choices)
	}
	var filled, headed []int
	for i, sheet := range f.sheets {
		found, err := f.locateIn(i+1, Choices{})
		if strings.TrimSpace(sheet.CSV) != "" {
			filled = append(filled, i+1)
		}
		if err == nil && len(found.below.sample()) > 0 {
			headed = append(headed, i+1)
		}
	}
	likely := headed
	if len(likely) == 0 {
		likely = filled
	}
	found, err := f.locateIn(max(firstOf(likely), 1), choices)
	if len(likely) > 1 {
		err = ask(asksSheet, 0, "the sheets %s and %s could each be the list; say which, as in sheet=%d",
			quote(f.sheets[likely[0]-1].Name), quote(f.sheets[likely[1]-1].Name), likely[0])
	}
	return found, err
}

func (f *File) locateIn(sheet int, choices Choices) (found location, err error) {
	starts := f.starts(sheet, choices.Skip)
	if choices.Header == nil {
		found.header, found.below, err = guessHeader(starts, choices.Columns)
	} else {
		found.header, found.below, err = headerAt(starts, *choices.Header)
	}
	if f.workbook {
		found.sheet, found.header.exact = sheet, true
	}
	sample := found.below.sample()
	if len(choices.Columns) > 0 {
		return found, cmp.Or(err, found.header.assign(choices.Columns, sample))
	}
	return found, cmp.Or(err, found.header.guessColumns(sample))
}

// starts gives a scanner at the top of a sheet for each separator that it may have.
func (f *File) starts(sheet int, skip map[int]bool) (starts []scanner) {
	text := f.sheets[sheet-1].CSV
	if f.workbook {
		return []scanner{{rest: text, separator: ',', skip: skip}}
	}
	if match := separatorLine.FindStringSubmatch(text); match != nil && len(match[1]) == 1 {
		return []scanner{{rest: text[len(match[0]):], separator: match[1][0], row: 1, skip: skip}}
	}
	for _, separator := range []byte(separators) {
		starts = append(starts, scanner{rest: text, separator: separator, skip: skip})
	}
	return starts
}

// guessHeader looks for a known heading of the names, then for a likely one, and last at the first row.
func guessHeader(starts []scanner, columns map[string]int) (*header, scanner, error) {
	known, belowKnown, err := findHeader(starts)
	likely, belowLikely := findLikelyHeader(starts)
	if likely != nil && likely.recursIn(belowLikely.sample()) {
		likely = nil
	}
	switch {
	case known != nil && (likely == nil || !known.isAnswerUnder(likely) && !known.isLabelAbove(likely)):
		return known, belowKnown, err
	case likely != nil && likely.mayLabelASection():
		return likely, belowLikely, ask(asksHeader, likely.row,
			"the rows above could be a title or entrants; say header=%d, or header=0 if there is none", likely.row)
	case likely != nil:
		return likely, belowLikely, nil
	}
	return firstRowAsHeader(starts, columns)
}

// firstRowAsHeader refuses unless the columns that the organiser named show whether that row is a header.
func firstRowAsHeader(starts []scanner, columns map[string]int) (*header, scanner, error) {
	top := mostRegular(starts)
	below := top
	cells, err := below.nextFilled()
	if errors.Is(err, io.EOF) {
		err = protocol.Because("roster_empty").Refuse(protocol.BadRoster, "the file is empty")
	}
	if err != nil {
		return noHeader(top), top, err
	}
	first, rating := headerOf(below.row, below.separator, cells), cellAt(cells, columns["rating"]-1)
	foreign := slices.IndexFunc(foldTitles(cells), func(title string) bool { return slices.Contains(foreignNameTitles, title) })
	switch {
	case len(columns) == 0:
		err = ask(asksColumns, first.row, `no column is headed "name" here (%s) or below; add a header row such as name,team,rating,ref, `+
			`or name the header's row and the columns, as in header=%d&columns=name:1 (header=0 if there is none)`,
			quote(strings.Join(cells, string(top.separator))), first.row)
	case foreign >= 0 && foreign == columns["name"]-1:
	case isRating(rating):
		return noHeader(top), top, nil
	default:
		err = ask(asksHeader, first.row, "%s could be a header or an entrant; say header=%d, or header=0 if there is none",
			quote(strings.Join(cells, string(top.separator))), first.row)
	}
	if foreign < 0 {
		return noHeader(top), top, err
	}
	first.index[nameColumn] = foreign
	return first, below, err
}

// headerAt takes the row that the organiser named, or none for 0.
func headerAt(starts []scanner, row int) (*header, scanner, error) {
	if row == 0 {
		top := mostRegular(starts)
		return noHeader(top), top, nil
	}
	var atHeader []scanner
	var unreadable error
	for _, rows := range starts {
		var err error
		for err == nil && rows.row < row-1 {
			_, err = rows.next()
		}
		if err == nil && rows.row == row-1 {
			atHeader = append(atHeader, rows)
		} else if !errors.Is(err, io.EOF) {
			unreadable = cmp.Or(unreadable, err)
		}
	}
	if len(atHeader) > 0 {
		below := widest(atHeader)
		if cells, err := below.next(); err == nil && !isBlank(cells) {
			return headerOf(row, below.separator, cells), below, nil
		}
	}
	top := mostRegular(starts)
	return noHeader(top), top, cmp.Or(unreadable, ask(asksHeader, row, "it is empty or missing, so it cannot be the header"))
}

// widest picks the separator that divides the next row and most rows below it alike, or else that row most.
func widest(starts []scanner) scanner {
	score := func(rows scanner) int {
		cells, _ := rows.next()
		if width, count := usualWidth(rows.sample()); width == len(cells) && width > 1 {
			return count*maxColumns + width
		}
		return len(cells)
	}
	return slices.MaxFunc(starts, func(a, b scanner) int { return score(a) - score(b) })
}

// mostRegular picks the separator that divides the most rows alike.
func mostRegular(starts []scanner) scanner {
	score := func(rows scanner) int {
		width, count := usualWidth(rows.sample())
		switch {
		case width == 1:
			return 0
		case rows.separator == ',':
			return 2*count - 1 // Names and numbers hold commas, and seldom the other separators.
		}
		return 2 * count
	}
	return slices.MaxFunc(starts, func(a, b scanner) int { return score(a) - score(b) })
}

// usualWidth is the commonest number of cells, and how many rows have it.
func usualWidth(rows [][]string) (width, count int) {
	counts := map[int]int{}
	width = 1
	for _, cells := range rows {
		counts[len(cells)]++
		if seen := counts[len(cells)]; seen > count || seen == count && len(cells) > width {
			width, count = len(cells), seen
		}
	}
	return width, count
}

func noHeader(top scanner) *header {
	width, _ := usualWidth(top.sample())
	return headerOf(0, top.separator, make([]string, width))
}

// assign reads just the columns that the organiser named.
func (h *header) assign(columns map[string]int, sample [][]string) (err error) {
	width := len(h.cells)
	for _, cells := range sample {
		width = max(width, len(cells))
	}
	for column, name := range columnNames {
		at := columns[name] - 1
		if at >= width {
			at, err = -1, ask(asksColumns, 0, "%s cannot be column %d, as the file has %d", name, at+1, width)
		}
		h.index[column] = at
		if missing := at + 1 - len(h.cells); missing > 0 {
			h.cells = append(h.cells, make([]string, missing)...)
		}
	}
	if h.index[nameColumn] < 0 && h.index[surnameColumn] < 0 {
		return cmp.Or(err, ask(asksColumns, 0, "columns must say which is the name, as in columns=name:1"))
	}
	return err
}

func (l location) layout() protocol.RosterLayout {
	h := l.header
	layout := protocol.RosterLayout{Sheet: l.sheet, Header: h.row, Columns: map[string]int{}, Ignored: []protocol.RosterColumn{}}
	for column, at := range h.index {
		if at >= 0 {
			layout.Columns[columnNames[column]] = at + 1
		}
	}
	used := map[int]bool{}
	for _, cells := range append(l.below.sample(), h.cells) {
		if len(h.cells) == 1 && !h.exact {
			cells = rejoinName(cells)
		}
		for at := range cells {
			used[at] = used[at] || cellAt(cells, at) != ""
		}
	}
	for at := range len(used) {
		if used[at] && !slices.Contains(h.index[:], at) {
			layout.Ignored = append(layout.Ignored, protocol.RosterColumn{Column: at + 1, Heading: shorten(cellAt(h.cells, at), gridCellRunes)})
		}
	}
	return layout
}

func countFilled(cells []string) (count int) {
	for _, cell := range cells {
		if trim(cell) != "" {
			count++
		}
	}
	return count
}

// either refuses two columns that could each be the field.
func (h *header) either(field column, one, other int) error {
	name := columnNames[field]
	suggested := fmt.Sprintf("%s:%d", name, one+1)
	if field != nameColumn {
		suggested = fmt.Sprintf("name:%d,%s", h.index[nameColumn]+1, suggested)
	}
	return ask(asksColumns, h.row, "the columns %s and %s could each be the %s; name the columns, as in columns=%s",
		quote(cellAt(h.cells, one)), quote(cellAt(h.cells, other)), name, suggested)
}
