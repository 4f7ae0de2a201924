package names

import "unicode"

const (
	// blackFlag is the base of the flags of England, Scotland and Wales, which tags spell out.
	blackFlag    = '\U0001F3F4'
	brailleBlank = '\u2800'
	nullNotehead = '\U0001D159'
)

func isSpace(r rune) bool { return r == ' ' || r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) }

// isJoiner covers what spelling needs: Persian's non-joiner, the joiner of emoji and Indic
// scripts, and Mongolian's vowel separator.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' || r == '\u180e' }

// isPasted covers what comes along unseen with a name copied from a page or a spreadsheet.
func isPasted(r rune) bool {
	switch r {
	case '\u00ad', '\u061c', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
		return true
	}
	return false
}

func overridesDirection(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

func isTag(r rune) bool { return '\U000E0020' <= r && r <= '\U000E007F' }

func isMark(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Me) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

// unseen lists what has no shape of its own. Unassigned code points are not in it, so that emoji
// newer than Go's tables work.
var unseen = []*unicode.RangeTable{
	unicode.Cc, unicode.Cf, unicode.Co, unicode.Z, unicode.Mn, unicode.Me,
	unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point,
}

func isVisible(r rune) bool {
	if r <= unicode.MaxASCII {
		return ' ' < r && r <= '~'
	}
	return r != brailleBlank && r != nullNotehead && !unicode.In(r, unseen...)
}
