package standings

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hellapagos/internal/protocol"
)

// Columns is the header of the standings as CSV.
var Columns = []string{"rank", "name", "points", "games", "opponents", "margin", "lot", "cuts", "final", "status", "team", "entrant", "player"}

// Cells is a standing under Columns.
func Cells(s protocol.Standing) []string {
	name := s.Name
	if s.Namesake || s.NameHidden {
		name = strings.TrimSpace(name + " #" + strconv.Itoa(s.Entrant))
	}
	if s.Banned {
		name += " (banned)"
	}
	if s.Program {
		name += " (bot)"
	}
	return []string{
		strconv.Itoa(s.Rank), Text(name), strconv.Itoa(s.Points), strconv.Itoa(s.Games),
		strconv.FormatFloat(s.Opponents, 'f', -1, 64), strconv.FormatFloat(s.Margin, 'f', -1, 64),
		strconv.FormatUint(uint64(s.Lot), 10), strconv.Itoa(s.Cuts), strconv.Itoa(s.Final),
		string(s.Status), Text(s.Team), strconv.Itoa(s.Entrant), s.Player,
	}
}

// Text keeps someone's words from being run as a formula. A spreadsheet that splits at semicolons
// starts a cell after each, so a formula there is disarmed too.
func Text(words string) string {
	pieces := strings.Split(words, ";")
	for i, piece := range pieces {
		start := strings.TrimLeftFunc(piece, func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		first, _ := utf8.DecodeRuneInString(start)
		if strings.ContainsAny(norm.NFKC.String(string(first)), "=+-@") {
			pieces[i] = "'" + piece
		}
	}
	return strings.Join(pieces, ";")
}
