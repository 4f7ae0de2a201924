// Package roster reads a tournament's entrants from a table as people really save it. A file gives
// the entrants that its author meant, or a refusal that names the row and the cause.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"hellapagos/internal/protocol"
)

// The limits of one roster.
const (
	MaxEntrants   = 200_000
	MaxBytes      = 64 << 20
	MaxLabelRunes = 128 // of a team or a ref
	maxColumns    = 16_384
)

// Entrant is one row of a roster.
type Entrant struct {
	Name string
	Team string
	// Ref is the organiser's private key for the entrant. It is empty, or unique in the file.
	Ref    string
	Rating *float64
	// Row counts from 1 at the top of the file, as a spreadsheet does.
	Row int
}

// UnsavedFormula stands in a Sheet for a formula whose result the workbook does not hold.
const UnsavedFormula = "#UNSAVED!"

// Sheet is a table of a workbook, written out as CSV with a line for each of its rows.
type Sheet struct {
	Name, CSV string
	// Hidden are the rows that a spreadsheet does not show, as under a filter.
	Hidden map[int]bool
}

// File is an upload that has been turned into text.
type File struct {
	sheets   []Sheet
	workbook bool
	// undecoded is a text file that is not Unicode, and unsure asks for its encoding until one fits.
	undecoded []byte
	unsure    error
}

// OpenSheets takes a workbook's sheets, of which there is at least one.
func OpenSheets(sheets []Sheet) *File { return &File{sheets: sheets, workbook: true} }

// Roster is what a file holds.
type Roster struct {
	Entrants []Entrant
	Layout   protocol.RosterLayout
}

// Read gives the file's entrants, or a refusal: BadRoster or TooLarge. The layout comes even with a
// refusal, as the best guess.
func (f *File) Read(choices Choices) (Roster, error) {
	found, err := f.locate(choices)
	read := Roster{Layout: found.layout()}
	if err = cmp.Or(f.unsure, err); err != nil {
		return read, err
	}
	list := collector{
		header: found.header, keep: choices.Keep, hidden: f.sheets[max(found.sheet, 1)-1].Hidden,
		refRows: map[string]int{}, teams: map[string]string{},
	}
	if err = list.addAll(found.below); err == nil {
		read.Entrants, err = list.finish()
	}
	return read, err
}

// collector gathers entrants, and checks what no single row shows.
type collector struct {
	header       *header
	keep, hidden map[int]bool
	// hiddenRows are those of hidden that may be entrants.
	hiddenRows []int
	entrants   []Entrant
	ratings    []rowText
	refRows    map[string]int
	teams      map[string]string // the first spelling of each
	footer     footer
	doubles    doubles
}

// line is a filled row below the header.
type line struct {
	row   int
	cells []string
	// isTail is true of the last footerRows lines, and isLast of the very last.
	isTail, isLast bool
}

// addAll reads ahead, as what a row means depends on how near the end it stands.
func (c *collector) addAll(rows scanner) error {
	var ahead []line
	cells, end := rows.nextFilled()
	for ; end == nil; cells, end = rows.nextFilled() {
		if c.header.repeats(cells) || c.header.holdsOnlyUnreadFormulas(cells) {
			continue
		}
		ahead = append(ahead, line{row: rows.row, cells: cells})
		if len(ahead) > footerRows {
			if err := c.add(ahead[0]); err != nil {
				return err
			}
			ahead = ahead[1:]
		}
	}
	for i, last := range ahead {
		last.isTail, last.isLast = true, i == len(ahead)-1
		if err := c.add(last); err != nil {
			return err
		}
	}
	if errors.Is(end, io.EOF) {
		return nil
	}
	return end
}

// rowText is a cell that is read once its whole column is known.
type rowText struct {
	row, entrant int
	text         string
}

func (c *collector) add(l line) error {
	row, cells := l.row, l.cells
	if !c.keep[row] && c.hidden[row] {
		c.hiddenRows = append(c.hiddenRows, row)
		return nil
	}
	if !c.keep[row] && c.header.rivals(cells) {
		return ask(asksSkip, row, "%v", secondHeader(c.header))
	}
	if kind := c.footerKind(l); kind != "" && !c.keep[row] {
		c.footer.add(l, kind)
		return nil
	}
	if len(c.entrants) == MaxEntrants {
		return protocol.Because("too_many", "max", MaxEntrants, "row", row).Refuse(protocol.TooLarge, "row %d: a roster holds at most %d entrants", row, MaxEntrants)
	}
	fields, err := c.header.pick(cells)
	if err != nil {
		return refuseRow(row, "%v", err)
	}
	entrant, err := readEntrant(fields)
	if err != nil {
		return refuseRow(row, "%v", err)
	}
	entrant.Row, entrant.Team = row, c.firstSpelling(entrant.Team)
	if entrant.Ref != "" {
		if first, taken := c.refRows[entrant.Ref]; taken {
			return refuseRowFor(protocol.Because("ref_twice", "first", first), row, "the ref %s is also in row %d; each entrant needs their own", quote(entrant.Ref), first)
		}
		c.refRows[entrant.Ref] = row
	}
	if text := fields[ratingColumn]; !meansUnrated(text) {
		c.ratings = append(c.ratings, rowText{row: row, entrant: len(c.entrants), text: text})
	}
	if !c.keep[row] {
		c.doubles.check(entrant, cells, c.header)
	}
	c.entrants = append(c.entrants, entrant)
	return nil
}

// firstSpelling makes one team of "Red" and "RED", so that seating keeps its members apart.
func (c *collector) firstSpelling(team string) string {
	key := persianLetters.Replace(strings.ToLower(team))
	if _, known := c.teams[key]; !known {
		c.teams[key] = team
	}
	return c.teams[key]
}

func (c *collector) finish() ([]Entrant, error) {
	if len(c.hiddenRows) > 0 {
		return nil, askSkip(protocol.Because("row_hidden"), c.hiddenRows, "it is hidden in the workbook, as by a filter")
	}
	if err := cmp.Or(c.footer.question(), c.doubles.question()); err != nil {
		return nil, err
	}
	if len(c.entrants) == 0 {
		return nil, refuseRowFor(protocol.Because("roster_empty"), max(c.header.row, 1), "there are no entrants below the header")
	}
	mark := decimalMark(c.ratings, c.header.separator)
	for _, cell := range c.ratings {
		rating, err := readNumber(cell.text, mark)
		if err != nil {
			return nil, refuseRow(cell.row, "the rating %s %v", quote(cell.text), err)
		}
		c.entrants[cell.entrant].Rating = &rating
	}
	return c.entrants, nil
}

// quote shows a cell in a message, cut short.
func quote(cell string) string {
	const most = 40
	return strings.ReplaceAll(fmt.Sprintf("%q", shorten(cell, most)), `\u200c`, "\u200c")
}

func shorten(cell string, most int) string {
	if runes := []rune(cell); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return cell
}
