package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// footerRows is how many of the last rows may be a footer.
const footerRows = 5

var (
	totalLine = regexp.MustCompile(`^(?i)((grand |sub)?totals?|sum|count|average|جمع|جمع کل|مجموع|تعداد)( ` + counted + `)?\s*[:=]?\s*\p{Nd}*( ` + counted + `)?$`)
	noteLine  = regexp.MustCompile(`^(?i)[\s#*(\[/-]*(` + strings.Join([]string{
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

// checkFooter asks about last rows that seem to say something of the list, and name nobody.
func (c *collector) checkFooter() error {
	tail := max(len(c.entrants)-footerRows, 0)
	for i, entrant := range c.entrants[tail:] {
		above := c.entrants[:tail+i]
		isTotal := totalLine.MatchString(entrant.Name) && (len(above) == len(c.entrants)-1 || setApart(c.entrants, len(above)))
		switch {
		case c.keep[entrant.Row]:
		case isTotal:
			return askFooter(entrant, "total")
		case len(above) > 0 && (noteLine.MatchString(entrant.Name) || c.standsOut(len(above))):
			return askFooter(entrant, "note")
		}
	}
	return nil
}

func askFooter(entrant Entrant, kind string) error {
	return ask(asksSkip, entrant.Row, "%s looks like a %s and not an entrant; delete the row or say skip=%d, or keep=%[3]d if it is one",
		quote(entrant.Name), kind, entrant.Row)
}

func setApart(entrants []Entrant, i int) bool { return i > 0 && entrants[i].Row > entrants[i-1].Row+1 }

// standsOut is true of a sentence that is alone in its row, and has a number in it or an empty row above it, below rows that hold none.
func (c *collector) standsOut(i int) bool {
	isSentence := func(e Entrant) bool {
		words, numbered := len(strings.Fields(e.Name)), strings.ContainsFunc(e.Name, unicode.IsDigit)
		return numbered && words >= 5 || setApart(c.entrants, i) && (numbered && words >= 3 || words >= 6)
	}
	entrant := c.entrants[i]
	alone := entrant.Team == "" && entrant.Ref == "" && !slices.ContainsFunc(c.ratings, func(cell rowText) bool { return cell.entrant == i })
	return alone && isSentence(entrant) && !slices.ContainsFunc(c.entrants[:i], isSentence)
}
