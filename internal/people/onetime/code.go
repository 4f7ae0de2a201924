package onetime

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"hellapagos/internal/people/names"
)

// alphabet is Crockford's base 32, which has no I, L, O or U.
const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// Spell gives one character of a code for each byte.
func Spell(random []byte) string {
	code := make([]byte, len(random))
	for i, b := range random {
		code[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(code)
}

// Key is the hash that a code is stored under. It forgives what typing does to a code: case,
// spaces, dashes, O for 0, I or L for 1, and the digits of a Persian or Arabic keyboard.
func Key(typed string) string {
	sum := sha256.Sum256([]byte(strings.Map(asSpelled, norm.NFKC.String(typed))))
	return hex.EncodeToString(sum[:])
}

func asSpelled(r rune) rune {
	switch r = unicode.ToUpper(r); {
	case unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf):
		return -1
	case r == 'O':
		return '0'
	case r == 'I', r == 'L':
		return '1'
	}
	return names.LatinDigit(r)
}
