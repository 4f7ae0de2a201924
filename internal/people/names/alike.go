package names

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// Skeleton is a key for finding namesakes among many names: those with the same skeleton are Alike.
// It follows Unicode's tables, which change, so it is never stored.
func Skeleton(name string) string { return strings.Map(letter, spelling(name)) }

// Alike says whether a reader could take one name for the other. It finds a little more than equal
// skeletons do, since likeness doesn't chain: "lan" is like both "Ian" and "Lan", which differ.
func Alike(a, b string) bool {
	return slices.EqualFunc([]rune(spelling(a)), []rune(spelling(b)), func(x, y rune) bool {
		// Letters of one script are for its readers to tell apart, however alike they seem to others.
		latin := x <= unicode.MaxASCII || y <= unicode.MaxASCII
		return letter(x) == letter(y) || latin && shape(x) == shape(y)
	})
}

var sameSpelling = strings.NewReplacer("ß", "ss", "ẞ", "SS", "I\u0307", "I", "i\u0307", "i")

// spelling is a name without width, spacing and whatever else a reader doesn't notice.
func spelling(name string) string {
	return sameSpelling.Replace(strings.Map(func(r rune) rune {
		const tatweel = '\u0640'
		arabicVowel := '\u064b' <= r && r <= '\u0652'
		if r == ' ' || r > unicode.MaxASCII &&
			(r == tatweel || arabicVowel || isJoiner(r) || isPasted(r) || unicode.Is(unicode.Variation_Selector, r)) {
			return -1
		}
		return r
	}, norm.NFKD.String(name)))
}

// commonLetters spares the look-ups for every script up to Arabic.
var commonLetters = sync.OnceValue(func() []rune {
	letters := make([]rune, 0x700)
	for r := range rune(len(letters)) {
		letters[r] = findLetter(r)
	}
	return letters
})

// letter is the one rune that stands for r in both cases and on every keyboard.
func letter(r rune) rune {
	if common := commonLetters(); int(r) < len(common) {
		return common[r]
	}
	return findLetter(r)
}

// variants are what different keyboards give for the same key.
var variants = map[rune]rune{
	'ي': 'ی', 'ى': 'ی', 'ك': 'ک', 'ڪ': 'ک', 'ە': 'ه', 'ہ': 'ه', 'ھ': 'ه',
	'‘': '\'', '’': '\'', 'ʼ': '\'', 'ʻ': '\'', '`': '\'', '‐': '-', '‒': '-', '–': '-', '—': '-', '−': '-',
}

func findLetter(r rune) rune {
	if variant, ok := variants[r]; ok {
		return variant
	}
	upper := unicode.ToUpper(r)
	lower := unicode.ToLower(upper)
	switch {
	case upper <= unicode.MaxASCII:
		return lower
	case upper == lower:
		return LatinDigit(r)
	}
	// Capitals decide, because more of them are shared between Latin, Greek and Cyrillic.
	switch like := prototype(upper); {
	case like == 'l':
		return 'i'
	case like != upper && unicode.IsUpper(like):
		return unicode.ToLower(like)
	}
	// Small Greek letters would fall together: σ with ο, and γ with υ.
	if like := prototype(lower); 'a' <= like && like <= 'z' && !unicode.Is(unicode.Greek, lower) {
		return like
	}
	return lower
}

// shape is what r looks like as it is written, in small letters. I, l and 1 are all a stroke.
func shape(r rune) rune {
	const smallPalochka = '\u04cf'
	switch like := prototype(r); {
	case like == 'l', r == smallPalochka:
		return '|'
	case r == 'η':
		return 'n'
	default:
		return unicode.ToLower(like)
	}
}

// prototype is the single rune that Unicode's confusables (UTS 39) give for r, or else r.
func prototype(r rune) rune {
	skeleton := confusables.Skeleton(string(r))
	if skeleton == "rn" {
		return 'm'
	}
	if like, size := utf8.DecodeRuneInString(skeleton); size == len(skeleton) {
		return like
	}
	return r
}
