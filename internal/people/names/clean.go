// Package names tidies what people type, in any script, and tells when two names look alike.
package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hellapagos/internal/protocol"
)

// The limits, in code points after tidying.
const (
	MaxName = 100
	MaxText = 500
	// maxMarks is above any script's stack of marks, and the seven tags of a flag.
	maxMarks = 8
)

// Clean gives a name as it is stored and shown: composed, trimmed, with single spaces and without
// the invisible marks that pasting leaves behind. It refuses with protocol.BadName.
func Clean(raw string) (string, error) {
	if !utf8.ValidString(raw) || strings.ContainsRune(raw, utf8.RuneError) {
		return "", protocol.Refuse(protocol.BadName, "the name is not valid UTF-8")
	}
	var words []string
	for word := range strings.FieldsFuncSeq(strings.TrimSpace(raw), isSpace) {
		word = norm.NFC.String(dropStrays(word))
		if word != "" {
			words = append(words, word)
		}
	}
	name := strings.Join(words, " ")
	if length := utf8.RuneCountInString(name); length > MaxName {
		return "", protocol.Because("too_long", "field", "name", "max", MaxName).Refuse(protocol.BadName, "the name has %d characters, and the limit is %d", length, MaxName)
	}
	for _, word := range words {
		if err := checkWord(word); err != nil {
			return "", err
		}
	}
	if name == "" {
		return "", protocol.Because("blank", "field", "name").Refuse(protocol.BadName, "the name is blank")
	}
	return name, nil
}

// dropStrays removes pasted marks, and joiners that have nothing before them to join.
func dropStrays(word string) string {
	joinable := false
	return strings.Map(func(r rune) rune {
		if isPasted(r) || isJoiner(r) && !joinable {
			return -1
		}
		joinable = !isJoiner(r)
		return r
	}, word)
}

func checkWord(word string) error {
	var base rune
	marks := 0
	for _, r := range word {
		switch {
		case overridesDirection(r):
			return protocol.Because("invisible_character", "field", "name").Refuse(protocol.BadName, "the name holds %U, which overrides the direction of text", r)
		case isVisible(r):
			base, marks = r, 0
		case isJoiner(r):
		case base != 0 && isMark(r), base == blackFlag && isTag(r):
			marks++
			if marks > maxMarks {
				return protocol.Refuse(protocol.BadName, "the name has more than %d marks on one letter", maxMarks)
			}
		default:
			return protocol.Because("invisible_character", "field", "name").Refuse(protocol.BadName, "the name holds %U, which is invisible", r)
		}
	}
	return nil
}

// CleanText gives a chat message or a report as it is stored. Markup stays as it was typed. Only
// what could disturb the text around it goes: control codes, direction overrides and towers of marks.
func CleanText(raw string) (string, error) {
	if !utf8.ValidString(raw) {
		return "", protocol.Refuse(protocol.Malformed, "the text is not valid UTF-8")
	}
	text := Tidy(raw)
	if !strings.ContainsFunc(text, isVisible) {
		return "", protocol.Because("blank", "field", "text").Refuse(protocol.Malformed, "the text is blank")
	}
	if length := utf8.RuneCountInString(text); length > MaxText {
		return "", protocol.Because("too_long", "field", "text", "max", MaxText).Refuse(protocol.TooLarge, "the text has %d characters, and the limit is %d", length, MaxText)
	}
	return text, nil
}

// Tidy is CleanText for words that may be blank, or have a limit of their own.
func Tidy(raw string) string {
	marks := 0
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			r = ' '
		case r != '\n' && unicode.IsControl(r), overridesDirection(r):
			return -1
		}
		if isVisible(r) {
			marks = 0
		} else if isMark(r) {
			marks++
			if marks > maxMarks {
				return -1
			}
		}
		return r
	}, raw))
}
