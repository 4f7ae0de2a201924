package roster

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"hellapagos/internal/protocol"
)

// Choices are what the organiser says of a file. Whatever is left out is guessed. All count from 1.
type Choices struct {
	// Encoding is for a text file that is not Unicode.
	Encoding encoding.Encoding
	Sheet    int
	// Header is the header's row, or 0 if there is none.
	Header *int
	// Columns, if set, are the only ones that are read.
	Columns map[string]int
	// Skip are rows to leave out, and Keep rows that are entrants though they look like something else.
	Skip, Keep map[int]bool
}

// ChoicesOf reads a query's encoding, sheet, header, columns, skip and keep.
func ChoicesOf(query url.Values) (choices Choices, _ error) {
	var badEncoding, badSheet, badHeader, badColumns, badSkip, badKeep error
	if name := query.Get("encoding"); name != "" {
		choices.Encoding, badEncoding = encodingOf(name)
	}
	if text := query.Get("sheet"); text != "" {
		choices.Sheet, badSheet = ordinal("sheet", text, 1)
	}
	if text := query.Get("header"); text != "" {
		choices.Header = new(int)
		*choices.Header, badHeader = ordinal("header", text, 0)
	}
	choices.Columns, badColumns = columnsOf(items(query["columns"]))
	choices.Skip, badSkip = rowsOf("skip", items(query["skip"]))
	choices.Keep, badKeep = rowsOf("keep", items(query["keep"]))
	if choices.Header != nil && choices.Skip[*choices.Header] {
		badSkip = protocol.Refuse(protocol.Malformed, "skip leaves out row %d, which is the header", *choices.Header)
	}
	return choices, cmp.Or(badEncoding, badSheet, badHeader, badColumns, badSkip, badKeep)
}

func encodingOf(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement {
		return nil, protocol.Refuse(protocol.Malformed, "encoding is a name such as windows-1252 or windows-1256, not %s", quote(name))
	}
	return named, nil
}

func items(lists []string) []string {
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' })
}

func ordinal(field, text string, least int) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || number < least {
		return 0, protocol.Refuse(protocol.Malformed, "%s takes whole numbers from %d, not %s", field, least, quote(text))
	}
	return number, nil
}

func rowsOf(field string, texts []string) (map[int]bool, error) {
	rows := map[int]bool{}
	for _, text := range texts {
		row, err := ordinal(field, text, 1)
		if err != nil {
			return nil, err
		}
		rows[row] = true
	}
	return rows, nil
}

func columnsOf(pairs []string) (map[string]int, error) {
	columns, taken := map[string]int{}, map[int]bool{}
	for _, pair := range pairs {
		name, text, _ := strings.Cut(strings.TrimSpace(pair), ":")
		number, err := ordinal("columns", text, 1)
		switch {
		case !slices.Contains(columnNames[:], name) || err != nil || number > maxColumns:
			return nil, protocol.Refuse(protocol.Malformed, "columns is a list such as name:2,team:4, of %s; it cannot hold %s",
				strings.Join(columnNames[:], ", "), quote(pair))
		case columns[name] != 0 || taken[number]:
			return nil, protocol.Refuse(protocol.Malformed, "columns names a field or a column twice, at %s", quote(pair))
		}
		columns[name], taken[number] = number, true
	}
	return columns, nil
}
