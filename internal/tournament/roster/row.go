package roster

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"hellapagos/internal/people/names"
	"hellapagos/internal/protocol"
)

// fields are one row's cells by column, trimmed.
type fields [columnCount]string

var (
	formulaError = regexp.MustCompile(`^#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NULL!|NUM!|SPILL!|ERROR!|CALC!|FIELD!|BLOCKED!|CONNECT!|BUSY!|UNKNOWN!|GETTING_DATA)$`)
	lostLetters  = regexp.MustCompile(`\x{FFFD}|\?\pL|\p{Arabic}\?|(^| )\?\?`)
	roundedRef   = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
	// Our exports also guard after a semicolon, where some spreadsheets begin a new cell.
	guard      = regexp.MustCompile(`(^|;)'([\s"]*[-=+@＝＋－＠﹦﹢﹣﹫⁼⁺₌₊])`)
	digitsOnly = regexp.MustCompile(`^\p{Nd}+$`)
)

// pick takes the known columns from a row, once sure that its cells stand under their headings.
func (h *header) pick(cells []string) (fields, error) {
	var picked fields
	if !h.exact {
		if len(h.cells) == 1 {
			cells = rejoinName(cells)
		}
		if err := h.checkShape(cells); err != nil {
			return picked, err
		}
	}
	for column, at := range h.index {
		picked[column] = unguard(cellAt(cells, at))
	}
	return picked, nil
}

// holdsOnlyUnreadFormulas is true of a row below the list, into which another column's formula was filled down.
func (h *header) holdsOnlyUnreadFormulas(cells []string) bool {
	for at, cell := range cells {
		if cell != "" && (cell != UnsavedFormula || slices.Contains(h.index[:], at)) {
			return false
		}
	}
	return true
}

func (h *header) checkShape(cells []string) error {
	width, others := len(h.cells), "the header has"
	if h.row == 0 {
		others = "most rows have"
	}
	if len(cells) > width && (!isBlank(cells[width:]) || h.looksShifted(cells)) {
		return flaw{fmt.Errorf("it has %d cells and %s %d; put quotation marks around a cell that holds %q", len(cells), others, width, h.separator), protocol.Because("cell_count")}
	}
	if len(cells) == 1 && h.usesOtherSeparator(trim(cells[0])) {
		return flaw{fmt.Errorf("%s is not divided into columns as the header is", quote(cells[0])), protocol.Because("cell_count")}
	}
	return nil
}

// rejoinName mends "Lee, Bob" in a list of names alone, which a spreadsheet saves without quotes where
// its separator is the semicolon.
func rejoinName(cells []string) []string {
	end := 1
	for end < len(cells) && strings.HasPrefix(cells[end], " ") && strings.ContainsFunc(cells[end], unicode.IsLetter) {
		end++
	}
	return append([]string{strings.Join(cells[:end], ",")}, cells[end:]...)
}

// looksShifted tells a trailing separator from an unquoted "Lee, Bob" or "1500,5" that pushed an empty cell out.
func (h *header) looksShifted(cells []string) bool {
	width := len(h.cells)
	if h.separator != ',' || width == 1 {
		return false
	}
	if next := h.index[nameColumn] + 1; next < width && !strings.HasPrefix(h.cells[next], " ") &&
		strings.HasPrefix(cells[next], " ") && trim(cells[next]) != "" {
		return true
	}
	at := h.index[ratingColumn]
	return at >= 0 && at+1 < width && trim(cells[width-1]) != "" &&
		digitsOnly.MatchString(cells[at]) && digitsOnly.MatchString(cells[at+1])
}

func (h *header) usesOtherSeparator(cell string) bool {
	if len(h.cells) > 1 && h.separator != ',' && strings.Count(cell, ",") > strings.Count(cell, ", ") {
		return true
	}
	return strings.Contains(cell, "\t") || h.separator != ';' && strings.Contains(cell, ";")
}

// unguard undoes the two ways in which exports, ours among them, keep a cell from being read as a formula.
func unguard(cell string) string {
	if len(cell) >= 3 && strings.HasPrefix(cell, `="`) && strings.IndexByte(cell[2:], '"') == len(cell)-3 {
		return trim(cell[2 : len(cell)-1])
	}
	if !strings.Contains(cell, "'") {
		return cell
	}
	return guard.ReplaceAllString(cell, "$1$2")
}

// readEntrant checks and cleans all but the rating, which depends on the rest of its column.
func readEntrant(row fields) (Entrant, error) {
	name := row[nameColumn]
	if surname := row[surnameColumn]; !strings.HasSuffix(" "+name, " "+surname) {
		name = trim(name + " " + surname)
	}
	if slices.Contains(row[:], UnsavedFormula) {
		return Entrant{}, flaw{errors.New("a formula's result is not saved in the workbook; open it in a spreadsheet, recalculate and save it"), protocol.Because("formula_unsaved")}
	}
	if name == "" {
		return Entrant{}, flaw{errors.New("the name is empty, though other cells are filled; fill it in, or skip the row"), protocol.Because("blank", "field", "name")}
	}
	if err := checkIntact(name); err != nil {
		return Entrant{}, fmt.Errorf("the name %s %w", quote(name), err)
	}
	clean, err := names.Clean(strings.ReplaceAll(name, "\t", " "))
	if err != nil {
		return Entrant{}, flaw{fmt.Errorf("the name %s can't be used: %s", quote(name), protocol.AsRefusal(err).Detail), protocol.AsRefusal(err).Cause}
	}
	team, err := readLabel(row[teamColumn])
	if err != nil {
		return Entrant{}, fmt.Errorf("the team %s %w", quote(row[teamColumn]), err)
	}
	if team == "-" || team == "–" || team == "—" {
		team = ""
	}
	ref, err := readLabel(row[refColumn])
	if err == nil && roundedRef.MatchString(ref) {
		err = flaw{errors.New("was rounded by a spreadsheet; format the column as text and enter it again"), protocol.Because("ref_rounded")}
	}
	if err != nil {
		return Entrant{}, fmt.Errorf("the ref %s %w", quote(row[refColumn]), err)
	}
	return Entrant{Name: clean, Team: team, Ref: strings.Map(asciiDigit, ref)}, nil
}

// readLabel cleans a team or a ref.
func readLabel(cell string) (string, error) {
	if err := checkIntact(cell); err != nil {
		return "", err
	}
	label := norm.NFC.String(strings.Join(strings.Fields(cell), " "))
	if utf8.RuneCountInString(label) > MaxLabelRunes {
		return "", flaw{fmt.Errorf("is longer than %d characters", MaxLabelRunes), protocol.Because("too_long", "field", "text", "max", MaxLabelRunes)}
	}
	if strings.ContainsFunc(label, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return "", flaw{errors.New("holds a control character"), protocol.Because("garbled")}
	}
	return label, nil
}

// checkIntact refuses text that was damaged on its way into the file.
func checkIntact(cell string) error {
	switch {
	case strings.Contains(cell, "\n"):
		return flaw{errors.New("runs over several lines; look for a stray quotation mark or line break"), protocol.Because("stray_quote")}
	case strings.HasPrefix(cell, "#") && formulaError.MatchString(cell):
		return flaw{errors.New("is a formula's error; mend it in the spreadsheet"), protocol.Because("formula_error")}
	case strings.ContainsAny(cell, "?\ufffd") && lostLetters.MatchString(cell):
		return flaw{errors.New("lost letters when the file was saved, or is in another encoding; go back to the spreadsheet and " + saveAsUTF8), protocol.Because("garbled")}
	case isGarbled(cell):
		return flaw{errors.New("was garbled by opening a UTF-8 file in another encoding; import the original as UTF-8"), protocol.Because("garbled")}
	}
	return nil
}

// isGarbled is true of "JosÃ©" and its like: UTF-8 that was read through a code page and saved again.
func isGarbled(cell string) bool {
	if !strings.ContainsAny(cell, "ÃÄÅØÙÐÑظط") {
		return false
	}
	for _, page := range []*charmap.Charmap{charmap.Windows1252, charmap.Windows1256} {
		if raw, err := page.NewEncoder().String(cell); err == nil && utf8.ValidString(raw) && surelyUTF8(raw) {
			return true
		}
	}
	return false
}

// surelyUTF8 tells real UTF-8 from a few bytes of a code page that are valid by chance.
func surelyUTF8(text string) bool {
	wide := 0
	for _, r := range text {
		if r >= 'À' && r <= 'ž' {
			return true
		}
		if r >= utf8.RuneSelf {
			wide++
		}
	}
	return wide >= 3
}
