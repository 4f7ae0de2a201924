package roster

import (
	"errors"
	"fmt"

	"hellapagos/internal/protocol"
)

// The choices that a refusal may ask for.
const (
	asksSheet   = "sheet"
	asksHeader  = "header"
	asksColumns = "columns"
	asksSkip    = "skip"
)

// problem is a refusal that knows its place in the file.
type problem struct {
	error
	row  int
	asks string
}

func (p problem) Unwrap() error { return p.error }

func refuseRow(row int, format string, args ...any) error { return ask("", row, format, args...) }

// ask refuses a file whose reading would be a guess that could be wrong.
func ask(choice string, row int, format string, args ...any) error {
	detail := fmt.Sprintf(format, args...)
	if row > 0 {
		detail = fmt.Sprintf("row %d: %s", row, detail)
	}
	return problem{protocol.Refuse(protocol.BadRoster, "%s", detail), row, choice}
}

// ProblemOf describes a refusal, with its row if Read named one.
func ProblemOf(err error) *protocol.RosterProblem {
	refusal := protocol.AsRefusal(err)
	place, _ := errors.AsType[problem](err)
	return &protocol.RosterProblem{Code: refusal.Code, Detail: refusal.Detail, Row: place.row, Asks: place.asks}
}
