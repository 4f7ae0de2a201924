package names

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Search is what someone typed to find a name. Its words may stand in the name in any order.
type Search struct {
	words []string
	// times is how often each word stands in the whole query, so that the "a" of "player a" is not found in Player B.
	times []int
}

// NewSearch reads a query. An empty one matches every name.
func NewSearch(query string) Search {
	// A hyphen or a half-space joins what it stands between, so that "o'ray" doesn't find Ray Olsen.
	folded := fold(query, "")
	search := Search{words: strings.Fields(folded)}
	for _, word := range search.words {
		search.times = append(search.times, strings.Count(folded, word))
	}
	return search
}

// Searchable gives a name in the form that Matches takes.
func Searchable(name string) string { return strings.Join(strings.Fields(fold(name, " ")), " ") }

// Matches says whether each word is part of a word of the name, or spells several of them run together.
func (s Search) Matches(searchable string) bool {
	for i, word := range s.words {
		if s.times[i] > 1 && strings.Count(searchable, word) < s.times[i] {
			return false
		}
		found := strings.Contains(searchable, word)
		if found && i > 0 && isDigit(word[0]) {
			found = beginsNumber(searchable, word) // "bot 25" doesn't mean Bot 125.
		}
		if !found && !spansWords(searchable, word) {
			return false
		}
	}
	return true
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func beginsNumber(text, word string) bool {
	for at := range len(text) {
		if strings.HasPrefix(text[at:], word) && (at == 0 || !isDigit(text[at-1])) {
			return true
		}
	}
	return false
}

func spansWords(text, word string) bool {
	for more := true; more; _, text, more = strings.Cut(text, " ") {
		matched := 0
		for i := 0; i < len(text) && (text[i] == ' ' || text[i] == word[matched]); i++ {
			if text[i] != ' ' {
				matched++
			}
			if matched == len(word) {
				return true
			}
		}
	}
	return false
}

// fold drops what differs between two people's typing of one name, and puts joint for each mark within it.
func fold(text, joint string) string {
	var folded strings.Builder
	for _, r := range norm.NFKD.String(text) {
		switch {
		case r == ',' || r == '،' || unicode.IsSpace(r):
			folded.WriteByte(' ')
		case r == '#':
			folded.WriteByte('#')
		case unicode.IsPunct(r) || r == '\u200c' || strings.ContainsRune("`ʼʻʹ", r):
			folded.WriteString(joint)
		case r <= unicode.MaxASCII:
			folded.WriteRune(unicode.ToLower(r))
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			folded.WriteString(plainLetter(unicode.ToLower(r)))
		}
	}
	if strings.TrimSpace(folded.String()) == "" {
		return text // A name may be all punctuation.
	}
	return folded.String()
}

// keyboardTwins are letters that Unicode's collation tells apart, and that keyboards give for each other.
var keyboardTwins = map[rune]string{'ي': "ی", 'ى': "ی", 'ك': "ک", 'ة': "ه", 'ە': "ه", 'ہ': "ه", 'ı': "i", 'þ': "th", 'ς': "σ"}

// plainLetter gives the ASCII that Unicode's collation takes a letter or a digit for, such as "l" for "ł", or else the letter.
func plainLetter(r rune) string {
	if twin, found := keyboardTwins[r]; found {
		return twin
	}
	if plain, found := plainLetters()[r]; found {
		return plain
	}
	return string(r)
}

var plainLetters = sync.OnceValue(func() map[rune]string {
	collator, buffer := collate.New(language.Und, collate.Loose), &collate.Buffer{}
	keyOf := func(text string) string {
		buffer.Reset()
		return string(collator.KeyFromString(buffer, text))
	}
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
	byKey := map[string]string{"": ""}
	for _, first := range alphabet {
		byKey[keyOf(string(first))] = string(first)
		for _, second := range alphabet {
			byKey[keyOf(string(first)+string(second))] = string(first) + string(second)
		}
	}
	letters := map[rune]string{}
	for r := rune(unicode.MaxASCII + 1); r <= '\uffff'; r++ {
		if !unicode.In(r, unicode.Latin, unicode.Nd, unicode.Lm) {
			continue
		}
		if plain, found := byKey[keyOf(string(r))]; found {
			letters[r] = plain
		}
	}
	return letters
})
