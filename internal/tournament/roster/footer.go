package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"hellapagos/internal/protocol"
)

// footerRows is how many of the last rows may be a footer.
const footerRows = 10

var (
	totalLine = totalOf(`(grand |sub-?)?tota(l|ls|le|al)|gesamt|summe|toplam|итого|جمع|جمع کل|مجموع|تعداد`)
	// Someone may be called Sum or Count, so these words make a total only at the end.
	lastTotalLine = totalOf(`sum|count|average`)
	countedWord   = regexp.MustCompile(`^(?i)[\p{Nd} ]*` + counted + `$`)
	noteLine      = regexp.MustCompile(`^(?i)[\s#*(\[/-]*(` + strings.Join([]string{
		`\p{Nd}+ (\pL+ )?` + counted + `($|[\s.,;)])`,
		`(number of )?` + counted + `\s*[:=]\s*\p{Nd}`,
		`(.* )?as (of|at) .*\d`,
		`(last |list |report )?(generated|exported|printed|updated|modified|created|downloaded|produced)( on | at | by | from | with |:| \d)`,
		`page \d+`,
		`(source|notes?|nb|date|contact|منبع|تاریخ|توضیحات)\s*:`,
		`end of (the )?(list|report|file|entries)`,
		`https?://|©`,
		`\d{4}-\d\d-\d\d\b|\d\d?[./]\d\d?[./]\d{4}\b`,
	}, "|") + `)`)
)

const counted = `(entries|entry|entrants?|players?|participants?|members?|people|names|rows?|records?|responses|registrations|teilnehmer|نفر|بازیکن|شرکت.?کننده)`

func totalOf(words string) *regexp.Regexp {
	return regexp.MustCompile(`^(?i)(` + words + `)( ` + counted + `)?\s*[:=]?\s*\p{Nd}*( ` + counted + `)?$`)
}

// The kinds of row that say something of the list, and name nobody.
const (
	aTotal = "total"
	aNote  = "note"
)

// footer is the rows that seem to be totals or notes.
type footer struct {
	rows []int
	// first describes the first of them.
	first string
}

func (f *footer) add(l line, kind string) {
	if len(f.rows) == 0 {
		f.first = quote(strings.Join(filledCells(l.cells), " ")) + " looks like a " + kind + " and not an entrant"
	}
	f.rows = append(f.rows, l.row)
}

func (f *footer) question() error {
	if len(f.rows) == 0 {
		return nil
	}
	return askSkip(protocol.Cause{}, f.rows, f.first)
}

// footerKind is empty for a row that seems an entrant.
func (c *collector) footerKind(l line) string {
	name := []string{cellAt(l.cells, c.header.index[nameColumn]), cellAt(l.cells, c.header.index[surnameColumn])}
	named := slices.ContainsFunc(name, hasLetters)
	if !named {
		// A total's label may stand in any column, with a count where the names are.
		name = l.cells
	}
	if isTotal(name, totalLine, named) {
		return aTotal
	}
	if !l.isTail || len(c.entrants) == 0 {
		return ""
	}
	lastEntrant := c.entrants[len(c.entrants)-1].Row
	underFooter := len(c.footer.rows) > 0 && c.footer.rows[len(c.footer.rows)-1] > lastEntrant
	setApart := l.row > lastEntrant+1
	text := strings.Join(filledCells(name), " ")
	switch {
	case isTotal(name, lastTotalLine, named) && (l.isLast || setApart):
		return aTotal
	case !named && countFilled(l.cells) > 2:
		// This is rather an entrant whose name is missing, or is a number.
	case noteLine.MatchString(text), !named && underFooter:
		return aNote
	case countFilled(l.cells) == countFilled(name) && c.standsOut(text, setApart, named):
		return aNote
	}
	return ""
}

// isTotal wants the label among the cells. If they hold a name, it wants no other word in them.
func isTotal(cells []string, label *regexp.Regexp, named bool) bool {
	found := false
	for _, cell := range cells {
		switch {
		case label.MatchString(trim(cell)):
			found = true
		case named && hasLetters(cell) && !countedWord.MatchString(trim(cell)):
			return false
		}
	}
	return found
}

// standsOut is true of a sentence below rows that hold none. It takes fewer words if it has a number in it, an empty row above it,
// or no place in the names' column.
func (c *collector) standsOut(text string, setApart, named bool) bool {
	isSentence := func(text string, setApart bool) bool {
		words, numbered := len(strings.Fields(text)), strings.ContainsFunc(text, unicode.IsDigit)
		return numbered && words >= 5 || setApart && (numbered && words >= 3 || words >= 6)
	}
	if !named {
		return isSentence(text, true) || len(strings.Fields(text)) >= 4
	}
	return isSentence(text, setApart) && !slices.ContainsFunc(c.entrants, func(e Entrant) bool { return isSentence(e.Name, false) })
}

func filledCells(cells []string) (filled []string) {
	for _, cell := range cells {
		if cell = trim(cell); cell != "" {
			filled = append(filled, cell)
		}
	}
	return filled
}
