package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// column is a field that a roster may have.
type column int

const (
	nameColumn column = iota
	surnameColumn
	teamColumn
	ratingColumn
	refColumn
	columnCount
)

// columnNames are what the API calls the columns.
var columnNames = [columnCount]string{"name", "surname", "team", "rating", "ref"}

// titles are each column's headings as foldTitle gives them. Where a file has several, the earliest here wins.
var titles = [columnCount][]string{
	nameColumn: {
		"name", "fullname", "playername", "displayname", "entrantname", "player", "entrant", "participant", "names",
		"نامونامخانوادگی", "نامکامل", "نامبازیکن", "نام", "اسم", "بازیکن", "شرکتکننده", "الاسم",
		"nomecompleto", "nomeecognome", "nombrecompleto", "nombreyapellidos", "nombreyapellido", "nomcomplet", "nometprénom", "prénometnom",
		"adsoyad", "adisoyadi", "nome", "nom", "nombre", "nombres", "naam", "isim", "firstname", "givenname",
	},
	surnameColumn: {
		"lastname", "surname", "familyname", "نامخانوادگی",
		"sobrenome", "cognome", "apellidos", "apellido", "primerapellido", "apellidopaterno", "nomdefamille", "soyad", "soyadi", "soyisim",
	},
	teamColumn:   {"team", "teamname", "تیم", "نامتیم", "الفریق", "equipa", "equipe", "équipe", "equipo", "squadra", "mannschaft", "ploeg", "takim"},
	ratingColumn: {"rating", "elo", "ریتینگ", "امتیاز"},
	refColumn:    {"ref", "reference", "شناسه", "référence", "referencia", "referência", "riferimento"},
}

// headerSearchRows is how many filled rows may stand above the header.
const headerSearchRows = 50

const separators = ",;\t|"

var (
	separatorLine  = regexp.MustCompile(`^(?i)"?sep=([^\w\s"]|\t)"?[,;\t ]*\n`)
	titleNote      = regexp.MustCompile(`\(.*\)`)
	persianLetters = strings.NewReplacer("ي", "ی", "ى", "ی", "ك", "ک", "ـ", "")
)

// header says where each column stands.
type header struct {
	row       int // 0 for a list that has none
	separator byte
	cells     []string
	index     [columnCount]int // -1 for a column that is missing
	known     int              // how many aren't
	twice     string           // a heading that stands twice
	filled    int              // how many filled rows there are down to this one
	label     bool             // it may be a line of a title, such as "Name:,Spring open"
	exact     bool             // the cells come from a workbook, so no separator can have shifted them
}

// findHeader gives the row with the most known headings under any separator, or nil, and a scanner just below it.
func findHeader(starts []scanner) (*header, scanner, error) {
	var best *header
	var all []*header
	var below scanner
	for _, rows := range starts {
		for filled := 1; filled <= headerSearchRows+1; filled++ {
			cells, err := rows.nextFilled()
			if err != nil {
				break
			}
			if found := readHeader(rows.row, rows.separator, cells); found != nil {
				found.filled, all = filled, append(all, found)
				if found.beats(best) {
					best, below = found, rows
				}
			}
		}
	}
	for _, above := range all {
		// The rows between the two would be skipped as a title, though they may be entrants.
		if !above.label && above.row < best.row && above.filled+1 < best.filled {
			return best, below, ask(asksHeader, best.row, "%v", secondHeader(above))
		}
	}
	return best, below, nil
}

func secondHeader(first *header) error {
	return fmt.Errorf("this looks like a header, and so does row %d; keep one, with every entrant below it in the same columns", first.row)
}

func (h *header) beats(other *header) bool {
	switch {
	case other == nil:
		return true
	case h.known != other.known:
		return h.known > other.known
	case h.label != other.label:
		return other.label
	case h.filled == other.filled+1 && h.row > other.row && len(other.cells) <= len(h.cells) && h.isPlain():
		return true // under a title such as "Names"
	case h.row != other.row:
		return h.row < other.row
	}
	return len(h.cells) > len(other.cells)
}

// readHeader is nil unless one of the cells heads the names.
func readHeader(row int, separator byte, cells []string) *header {
	if h := headerOf(row, separator, cells); h.index[nameColumn] >= 0 {
		return h
	}
	return nil
}

// headerOf takes a row for the header, and finds the columns that have one of the titles.
func headerOf(row int, separator byte, cells []string) *header {
	folded := foldTitles(cells)
	h := &header{row: row, separator: separator, cells: cells}
	for column, headings := range titles {
		h.index[column] = -1
		for _, heading := range headings {
			if at := slices.Index(folded, heading); at >= 0 {
				h.index[column] = at
				h.known++
				if slices.Contains(folded[at+1:], heading) {
					h.twice = trim(cells[at])
				}
				break
			}
		}
	}
	h.label = h.known == 1 && strings.HasSuffix(cellAt(cells, h.index[nameColumn]), ":")
	return h
}

// cellAt is a row's cell, trimmed, or "" if it has no such column.
func cellAt(cells []string, at int) string {
	if at < 0 || at >= len(cells) {
		return ""
	}
	return trim(cells[at])
}

func foldTitles(cells []string) []string {
	folded := make([]string, len(cells))
	for i, cell := range cells {
		folded[i] = foldTitle(cell)
	}
	return folded
}

// isPlain says that the names are headed by a word that nobody is called, unlike "Player".
func (h *header) isPlain() bool { return isPlainHeading(h.cells[h.index[nameColumn]]) }

func isPlainHeading(cell string) bool {
	return slices.Contains([]string{"name", "نام", "nome", "nombre", "nom", "naam"}, strings.ToLower(trim(cell)))
}

// foldTitle drops a heading's case, spacing, decoration and notes in brackets.
func foldTitle(cell string) string {
	const longest = 200
	if len(cell) > longest {
		return ""
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == ',' || r == ';' || r == '|':
			return r // the row belongs to another separator
		case r == 'İ' || r == 'ı':
			return 'i'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, persianLetters.Replace(titleNote.ReplaceAllString(trim(cell), "")))
}

// repeats is true of the header itself, met again where two lists were joined.
func (h *header) repeats(cells []string) bool {
	return h.row > 0 && slices.EqualFunc(cells, h.cells, func(a, b string) bool { return strings.EqualFold(trim(a), trim(b)) })
}

// rivals is true of another header, met where two lists with different columns were joined.
func (h *header) rivals(cells []string) bool {
	own := cellAt(h.cells, h.index[nameColumn])
	if !slices.ContainsFunc(cells, func(cell string) bool { return isPlainHeading(cell) || own != "" && strings.EqualFold(trim(cell), own) }) {
		return false
	}
	// A column such as "role" may well hold the word "Player".
	other := readHeader(0, h.separator, cells)
	return other != nil && (other.known > 1 || other.index[nameColumn] == h.index[nameColumn])
}
