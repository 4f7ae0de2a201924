package roster

import (
	"io"
	"strings"
	"unicode"

	"hellapagos/internal/protocol"
)

// scanner splits text into rows of cells. encoding/csv won't do: strictly it refuses `"a" , "b"` and
// `Bob "Doc" Lee`, lazily it lets one stray quote swallow the file, and it doesn't count empty rows.
type scanner struct {
	rest      string
	separator byte
	row       int // of the last cells returned
	// skip holds the rows that the organiser leaves out.
	skip map[int]bool
}

// nextFilled is a next that passes over blank and skipped rows.
func (s *scanner) nextFilled() ([]string, error) {
	for {
		cells, err := s.next()
		if err != nil || !isBlank(cells) && !s.skip[s.row] {
			return cells, err
		}
	}
}

// sample gives the next filled rows, as far as they can be read, and leaves the scanner where it is.
func (s *scanner) sample() (rows [][]string) {
	const sampleRows = 500
	for ahead := *s; len(rows) < sampleRows; {
		cells, err := ahead.nextFilled()
		if err != nil {
			break
		}
		rows = append(rows, cells)
	}
	return rows
}

// next gives the next row's cells, unquoted but not trimmed, or io.EOF.
func (s *scanner) next() ([]string, error) {
	if s.rest == "" {
		return nil, io.EOF
	}
	s.row++
	var cells []string
	for len(cells) < maxColumns {
		cell, err := s.cell()
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
		if s.rest == "" {
			return cells, nil
		}
		end := s.rest[0]
		s.rest = s.rest[1:]
		if end == '\n' {
			return cells, nil
		}
	}
	return nil, refuseRowFor(protocol.Because("too_many", "max", maxColumns), s.row, "it has more than %d cells", maxColumns)
}

// cell reads up to the next separator or line end.
func (s *scanner) cell() (string, error) {
	if body, quoted := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`); quoted {
		end := closingQuote(body)
		if end >= 0 {
			if after := strings.TrimLeft(body[end+1:], " "); after == "" || s.endsCell(after[0]) {
				s.rest = after
				return strings.ReplaceAll(body[:end], `""`, `"`), nil
			}
		}
		// What remains is either a nickname, as in `"Doc" Lee`, or a mistake.
		if end < 0 || s.plainLength(body[:end]) < end {
			if !s.skip[s.row] {
				return "", refuseRowFor(protocol.Because("stray_quote"), s.row, "a quotation mark opens a cell and none closes it")
			}
		}
	}
	length := s.plainLength(s.rest)
	cell := s.rest[:length]
	s.rest = s.rest[length:]
	return cell, nil
}

func (s *scanner) endsCell(b byte) bool { return b == s.separator || b == '\n' }

func (s *scanner) plainLength(text string) int {
	length := 0
	for length < len(text) && !s.endsCell(text[length]) {
		length++
	}
	return length
}

// closingQuote is the index of the first quote that isn't doubled, or -1.
func closingQuote(body string) int {
	for i := 0; i < len(body); i++ {
		if body[i] != '"' {
			continue
		}
		if !strings.HasPrefix(body[i+1:], `"`) {
			return i
		}
		i++
	}
	return -1
}

// trim drops spaces and the invisible marks that come along with copied text.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r <= '\uffff' && unicode.Is(unicode.Cf, r)
	})
}

// isBlank is true of a row that is empty, or only a ruled line or a code fence.
func isBlank(cells []string) bool {
	for _, cell := range cells {
		cell = trim(cell)
		if cell != "" && (len(cell) < 3 || strings.Trim(cell, cell[:1]) != "" || !strings.Contains("-=_`", cell[:1])) {
			return false
		}
	}
	return true
}
