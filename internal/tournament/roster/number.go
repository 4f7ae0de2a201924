package roster

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"hellapagos/internal/protocol"
)

// maxRating is far above any rating system's scale, and below a phone number in the wrong column.
const maxRating = 1e9

// notations match a number by its decimal mark. Thousands may be grouped by the other mark or by "_",
// which stands for the marks that only ever group.
var notations = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[+-]?((\d+|[1-9]\d{0,2}([,_]\d{3})+)([.d]\d*)?|[.d]\d+)([eE][+-]?\d+)?$`),
	',': regexp.MustCompile(`^[+-]?((\d+|[1-9]\d{0,2}([._]\d{3})+)([,d]\d*)?|[,d]\d+)([eE][+-]?\d+)?$`),
}

func meansUnrated(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unrated", "unr", "ندارد":
		return true
	}
	return false
}

func asciiDigit(r rune) rune {
	for _, zero := range [...]rune{'۰', '٠', '０'} {
		if r >= zero && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}

// spell writes a number in ASCII, with "d" for a mark that is surely decimal and "_" for one that surely groups.
func spell(cell string) string {
	persian := strings.ContainsAny(cell, "۰۱۲۳۴۵۶۷۸۹")
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'd' || r == '_':
			return '?'
		case r == '٫' || r == '．' || r == '/' && persian:
			return 'd'
		case r == '٬' || r == '\'' || r == '’' || unicode.IsSpace(r):
			return '_'
		case r == '،':
			return ','
		case r == '−' || r == '–':
			return '-'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return asciiDigit(r)
	}, strings.TrimPrefix(cell, "'"))
}

// decimalMark is the mark that settles a number such as 1,500, or 0 if the column doesn't show one.
func decimalMark(column []rowText, separator byte) byte {
	var surePoint, sureComma, anyPoint, anyComma, hundreds, small bool
	for _, cell := range column {
		text := spell(cell.text)
		if !strings.ContainsAny(text, ".,") {
			hundreds, small = hundreds || len(text) >= 3, small || len(text) < 3
			continue
		}
		point, comma := notations['.'].MatchString(text), notations[','].MatchString(text)
		surePoint, sureComma = surePoint || point && !comma, sureComma || comma && !point
		anyPoint, anyComma = anyPoint || strings.Contains(text, "."), anyComma || strings.Contains(text, ",")
	}
	grouped := hundreds && !small // beside 950 and nothing smaller, 1,500 is not one and a half
	switch {
	case surePoint && sureComma:
		return 0
	case sureComma:
		return ','
	case surePoint, separator == ',' && !anyComma, grouped && !anyPoint:
		return '.'
	case grouped && !anyComma:
		return ','
	}
	return 0
}

// readNumber reads a cell in whichever notation it fits, and by mark if that gives two values.
func readNumber(cell string, mark byte) (float64, error) {
	text := spell(cell)
	withPoint, pointFits := readIn(text, '.')
	withComma, commaFits := readIn(text, ',')
	value := withPoint
	switch {
	case !pointFits && !commaFits:
		return 0, flaw{errors.New("is not a number; leave the cell empty for an unrated entrant"), protocol.Because("rating_unreadable")}
	case !pointFits || commaFits && mark == ',':
		value = withComma
	case commaFits && mark == 0 && withPoint != withComma:
		return 0, flaw{fmt.Errorf("could mean %v or %v; write it without a thousands separator, or with a fourth decimal",
			max(withPoint, withComma), min(withPoint, withComma)), protocol.Because("rating_unreadable")}
	}
	if math.Abs(value) >= maxRating {
		return 0, flaw{errors.New("is too large for a rating"), protocol.Because("rating_unreadable")}
	}
	return value, nil
}

func readIn(text string, mark byte) (float64, bool) {
	if !notations[mark].MatchString(text) {
		return 0, false
	}
	value, _ := strconv.ParseFloat(strings.Map(func(r rune) rune {
		switch r {
		case rune(mark), 'd':
			return '.'
		case '.', ',', '_':
			return -1
		}
		return r
	}, text), 64) // the only error left is overflow, which gives ±Inf
	return value, true
}
