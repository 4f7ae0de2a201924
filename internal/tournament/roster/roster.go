// Package roster reads a tournament's entrants from a table as people really save it. A file gives
// the entrants that its author meant, or a refusal that names the row and the cause.
package roster

import (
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

// Sheet is a table of a workbook, written out as CSV with a line for each of its rows.
type Sheet struct {
	Name, CSV string
}

// File is an upload that has been turned into text.
type File struct {
	sheets   []Sheet
	workbook bool
	page     *codePage // nil for Unicode
}

// OpenText decodes a CSV file or its like.
func OpenText(data []byte) (*File, error) {
	if len(data) > MaxBytes {
		return nil, protocol.Because("roster_size", "max", MaxBytes>>20).Refuse(protocol.TooLarge, "a roster is at most %d MB; delete the columns that it doesn't need", MaxBytes>>20)
	}
	text, page, err := decode(data)
	return &File{sheets: []Sheet{{CSV: text}}, page: page}, err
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
	if err != nil {
		return read, err
	}
	list := collector{header: found.header, page: f.page, keep: choices.Keep, refRows: map[string]int{}, teams: map[string]string{}}
	for rows := found.below; err == nil; {
		var cells []string
		if cells, err = rows.nextFilled(); err == nil {
			err = list.add(rows.row, cells)
		}
	}
	if errors.Is(err, io.EOF) {
		read.Entrants, err = list.finish()
	}
	return read, err
}

// collector gathers entrants, and checks what no single row shows.
type collector struct {
	header   *header
	page     *codePage // nil for Unicode
	keep     map[int]bool
	entrants []Entrant
	ratings  []rowText
	refRows  map[string]int
	teams    map[string]string // the first spelling of each
}

// rowText is a cell that is read once its whole column is known.
type rowText struct {
	row, entrant int
	text         string
}

func (c *collector) add(row int, cells []string) error {
	if c.header.repeats(cells) {
		return nil
	}
	if !c.keep[row] && c.header.rivals(cells) {
		return ask(asksSkip, row, "%v", secondHeader(c.header))
	}
	if len(c.entrants) == MaxEntrants {
		return protocol.Because("too_many", "max", MaxEntrants, "row", row).Refuse(protocol.TooLarge, "row %d: a roster holds at most %d entrants", row, MaxEntrants)
	}
	fields, err := c.header.pick(cells)
	if err != nil {
		return refuseRow(row, "%v", err)
	}
	entrant, err := readEntrant(fields, c.page)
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
	if len(c.entrants) == 0 {
		return nil, refuseRowFor(protocol.Because("roster_empty"), max(c.header.row, 1), "there are no entrants below the header")
	}
	if err := c.checkFooter(); err != nil {
		return nil, err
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
