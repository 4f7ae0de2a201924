package roster

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"hellapagos/internal/protocol"
)

// The choices that a refusal may ask for.
const (
	asksEncoding = "encoding"
	asksSheet    = "sheet"
	asksHeader   = "header"
	asksColumns  = "columns"
	asksSkip     = "skip"
)

// problem is a refusal that knows its place in the file.
type problem struct {
	error
	row  int
	asks string
	// rows are all that a question of skip or keep is about.
	rows []int
}

func (p problem) Unwrap() error { return p.error }

// flaw is what is wrong with a cell or a row, with the cause by which a page words it.
type flaw struct {
	error
	cause protocol.Cause
}

// refuseRow takes its cause from the flaw among its arguments, if there is one.
func refuseRow(row int, format string, args ...any) error {
	var found flaw
	for _, arg := range args {
		if err, ok := arg.(error); ok {
			found, _ = errors.AsType[flaw](err)
		}
	}
	return refuseRowFor(found.cause, row, format, args...)
}

func refuseRowFor(cause protocol.Cause, row int, format string, args ...any) error {
	placed := protocol.Cause{Reason: cause.Reason, Values: map[string]any{"row": row}}
	maps.Copy(placed.Values, cause.Values)
	return problem{error: placed.Refuse(protocol.BadRoster, "row %d: %s", row, fmt.Sprintf(format, args...)), row: row}
}

// ask refuses a file whose reading would be a guess that could be wrong.
func ask(choice string, row int, format string, args ...any) error {
	detail := fmt.Sprintf(format, args...)
	if row > 0 {
		detail = fmt.Sprintf("row %d: %s", row, detail)
	}
	return problem{error: protocol.Refuse(protocol.BadRoster, "%s", detail), row: row, asks: choice}
}

// askSkip refuses rows that may not be entrants. The cause and the detail are about the first.
func askSkip(cause protocol.Cause, rows []int, detail string) error {
	const mostListed = 500
	rows = rows[:min(len(rows), mostListed)]
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(rows), "[]"), " ", ",")
	refusal := refuseRowFor(cause, rows[0], "%s; say skip=%s to leave out, or keep=%[2]s to import", detail, list)
	return problem{error: refusal, row: rows[0], asks: asksSkip, rows: rows}
}

// ProblemOf describes a refusal, with its row if Read named one.
func ProblemOf(err error) *protocol.RosterProblem {
	refusal := protocol.AsRefusal(err)
	place, _ := errors.AsType[problem](err)
	return &protocol.RosterProblem{Code: refusal.Code, Detail: refusal.Detail, Row: place.row, Rows: place.rows, Asks: place.asks, Cause: refusal.Cause}
}
