package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hellapagos/internal/protocol"
)

var phoneLike = regexp.MustCompile(`^\+?[\p{Nd} ()-]{9,}$`)

// doubles are the rows that seem to list someone again, as when a form was sent twice.
type doubles struct {
	// seen has the first row of each name with each of its marks.
	seen map[string]int
	rows []int
	// name and earlierRow are those of the first double.
	name       string
	earlierRow int
}

// check takes namesakes for one person if they share an address or a phone number, or if nothing tells their rows apart
// though these hold more than a name and a team. A ref says who is who.
func (d *doubles) check(entrant Entrant, cells []string, h *header) {
	if entrant.Ref != "" || len(h.cells) == 1 {
		return
	}
	if d.seen == nil {
		d.seen = map[string]int{}
	}
	for _, mark := range marksOf(cells, h) {
		key := persianLetters.Replace(strings.ToLower(entrant.Name + "\n" + mark))
		earlier := d.seen[key]
		if earlier == 0 || earlier == entrant.Row {
			d.seen[key] = entrant.Row
			continue
		}
		if len(d.rows) == 0 {
			d.name, d.earlierRow = entrant.Name, earlier
		}
		d.rows = append(d.rows, entrant.Row)
		return
	}
}

// marksOf gives what in a row may tell one person from a namesake.
func marksOf(cells []string, h *header) (marks []string) {
	var others []string
	for at := range cells {
		cell := cellAt(cells, at)
		if cell == "" || slices.Contains([]int{h.index[nameColumn], h.index[surnameColumn], h.index[teamColumn]}, at) {
			continue
		}
		others = append(others, cell)
		if emailLike.MatchString(cell) || phoneLike.MatchString(cell) {
			marks = append(marks, strings.Map(asciiDigit, strings.ReplaceAll(cell, " ", "")))
		}
	}
	if len(others) > 0 {
		marks = append(marks, cellAt(cells, h.index[teamColumn])+"\n"+strings.Join(others, "\n"))
	}
	return marks
}

func (d *doubles) question() error {
	if len(d.rows) == 0 {
		return nil
	}
	return askSkip(protocol.Because("listed_twice", "first", d.earlierRow), d.rows,
		fmt.Sprintf("%s seems to be the same person as in row %d", quote(d.name), d.earlierRow))
}
