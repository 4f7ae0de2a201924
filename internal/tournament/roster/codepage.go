package roster

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// codePage is one of the two single-byte encodings that a roster may come in.
type codePage struct {
	name    string
	charmap *charmap.Charmap
	// fits reports whether a word reads as a language that the page serves.
	fits func(word []rune) bool
}

var (
	western = &codePage{"Windows-1252", charmap.Windows1252, fitsWestern}
	arabic  = &codePage{"Windows-1256", charmap.Windows1256, fitsArabic}
)

// guessCodePage picks the page under which fewer words are nonsense. Detector libraries need
// running text: they take a list with one Persian name for Latin-1 or Cyrillic.
func guessCodePage(raw string) *codePage {
	if arabic.misfits(arabic.decode(raw)) < western.misfits(western.decode(raw)) {
		return arabic
	}
	return western
}

func (p *codePage) decode(raw string) string {
	var text strings.Builder
	text.Grow(len(raw))
	for i := range len(raw) {
		text.WriteRune(p.charmap.DecodeByte(raw[i]))
	}
	if p == arabic && !looksArabic(text.String()) {
		// The page has no Persian yeh, so Windows saved each as the Arabic one.
		return strings.ReplaceAll(text.String(), "ي", "ی")
	}
	return text.String()
}

// looksArabic is true of text with a spelling that only Arabic has, and no letter that only Persian has.
func looksArabic(text string) bool {
	return (strings.ContainsAny(text, "ةإ") || strings.Contains(text, "الاسم")) &&
		!strings.ContainsAny(text, "پچژگک")
}

// misfits counts the words of text that suggest that it was saved in another encoding.
func (p *codePage) misfits(text string) (count int) {
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if utf8.RuneCountInString(word) < len(word) && !p.fits([]rune(word)) {
			count++
		}
	}
	return count
}

func endsWord(r rune) bool {
	return r < utf8.RuneSelf && !unicode.IsLetter(r) || strings.ContainsRune("\u00a0‘’“”«»–—…´·•°®™©€،؛؟\u200c\u200d\u200e\u200f", r)
}

// fitsWestern wants plain letters among the accented ones, and no symbol or capital within a word.
func fitsWestern(word []rune) bool {
	accented := 0
	for i, r := range word {
		if r < utf8.RuneSelf {
			continue
		}
		accented++
		if len(word) > 1 && !unicode.IsLetter(r) || i > 0 && unicode.IsUpper(r) && unicode.IsLower(word[i-1]) {
			return false
		}
	}
	return accented < len(word) || accented == 1
}

// fitsArabic wants a word in one script, or a whole Arabic word run into a plain Latin one.
func fitsArabic(word []rune) bool {
	var plain, accented, run, longestRun int
	for _, r := range word {
		switch {
		case r < utf8.RuneSelf:
			plain, run = plain+1, 0
		case r >= '\u0600' && r <= '\u06ff':
			run++
			longestRun = max(longestRun, run)
		case unicode.IsLetter(r):
			accented, run = accented+1, 0
		case len(word) > 1:
			return false
		}
	}
	if longestRun == 0 {
		return fitsWestern(word)
	}
	return accented == 0 && (plain == 0 || longestRun >= 3)
}
