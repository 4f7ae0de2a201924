package names_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/names"
	"hellapagos/internal/protocol"
)

var ordinary = []string{
	"Sara", "علی\u200cرضا", "حسن\u200cزاده", "نیک\u200cآیین", "زهره\u200cسادات", "مهر\u200cناز", "مُحَمَّد",
	"李小龙", "さくら", "김민준", "Иван", "Σοφία", "דָּוִד", "สมศักดิ์", "लक्ष्मी", "ශ්\u200dරී", "Nguyễn Thị Ánh",
	"O'Brien-Smith", "X", "7", "<b>Bob</b>", "=1+1", "👩\u200d👩\u200d👧", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "🇮🇷", "\U0001FAE9",
	"\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", strings.Repeat("ن", names.MaxName),
}

func TestCleanKeepsNamesOfAnyScript(t *testing.T) {
	for _, name := range ordinary {
		got, err := names.Clean(name)
		require.NoError(t, err, "%+q", name)
		assert.Equal(t, name, got)
	}
}

func TestCleanTidies(t *testing.T) {
	for raw, want := range map[string]string{
		"  Sara \u00a0 Lee\r\n":   "Sara Lee",
		"Jose\u0301":              "José",
		"\ufeff\u200fسارا\u200e":  "سارا",
		"علی\u200c\u200cرضا":      "علی\u200cرضا",
		"\u200cعلی \u200c رضا":    "علی رضا",
		"Sa\u200bra\u3000\u200b ": "Sara",
	} {
		got, err := names.Clean(raw)
		require.NoError(t, err, "%+q", raw)
		assert.Equal(t, want, got)
	}
}

func TestCleanRefusesAndNamesTheCause(t *testing.T) {
	for cause, raws := range map[string][]string{
		"blank":     {"", " \t\n", "\u3000", "\u200b", "\u200c\u200d", "\u200f \u2060", "\ufeff"},
		"invisible": {"\u3164", "\u2800", "\u115f\u1160", "\uffa0", "\u0301", "\ufe0f", "a\x00", "a\nb", "a\u2028b", "a\u034f", "a\U000E0041", "\ue000", "a\u2063"},
		"direction": {"\u202eAli", "Ali\u202d", "a\u2067b\u2069"},
		"UTF-8":     {"a\xff", "a\ufffd"},
		"limit":     {strings.Repeat("a", names.MaxName+1)},
		"marks":     {"x" + strings.Repeat("\u0301", 9), "x" + strings.Repeat("\u0301\u200d", 9)},
	} {
		for _, raw := range raws {
			_, err := names.Clean(raw)
			assert.Equal(t, protocol.BadName, protocol.CodeOf(err), "%+q", raw)
			assert.ErrorContains(t, err, cause, "%+q", raw)
		}
	}
}

func TestNamesakesShareASkeleton(t *testing.T) {
	for _, group := range [][]string{
		{"Sara", "SARA", "sara", "Ｓａｒａ", "S\u0430r\u0430", "\u0405\u0410R\u0410", "S\u03b1ra", "𝐒𝐚𝐫𝐚", "Sa ra", "Sa\u200dra"},
		{"علی", "علي", "على", "عـلی", "عَلی", "ﻋﻠﻲ"},
		{"کیان", "كيان"},
		{"علی\u200cرضا", "علیرضا", "علی رضا"},
		{"رضا۴2", "رضا٤٢", "رضا42"},
		{"Tom", "TOM", "\u0422\u041e\u041c", "\u0442\u043e\u043c", "\u03a4\u039f\u039c", "T\u03bfm"},
		{"Ivan", "IVAN", "\u0406van", "\u0456van", "\u0399VA\u039d", "İvan", "ıvan"},
		{"Beth", "\u0412\u0415\u0422\u041d", "\u0392\u0395\u03a4\u0397", "Bet\u04bb"},
		{"Иван", "ИВАН", "Ивaн"},
		{"Νίκος", "ΝΊΚΟΣ", "νίκοσ"},
		{"Strauß", "STRAUSS"},
		{"O'Brien", "O’Brien"},
		{"カナ", "ｶﾅ"},
		{"❤", "❤\ufe0f"},
	} {
		for _, name := range group[1:] {
			assert.Equal(t, names.Skeleton(group[0]), names.Skeleton(name), "%+q", name)
			assert.True(t, names.Alike(group[0], name), "%+q", name)
		}
	}
}

func TestLookalikesAreAlike(t *testing.T) {
	for _, pair := range [][2]string{
		{"Ali", "AIi"}, {"Ian", "lan"}, {"Bob", "B0b"}, {"Bill", "Bi11"}, {"Eva", "E\u03bda"},
		{"Luna", "L\u03c5\u03b7a"}, {"Paul", "Pau\u04cf"}, {"Ali", "A\u0627i"}, {"Rory", "Ro\u0433\u0443"},
	} {
		assert.True(t, names.Alike(pair[0], pair[1]), "%+q", pair)
		assert.True(t, names.Alike(pair[1], pair[0]), "%+q", pair)
	}
}

func TestDifferentNamesAreNotAlike(t *testing.T) {
	different := append([]string{
		"Sarah", "Ian", "Lan", "Ali", "All", "Nina", "Vina", "Hina", "Amie", "Arnie", "José", "Jose", "Yuri", "Uuri",
		"Player 1", "Player 2", "Player 11", "Player L", "پریا", "ثریا", "گل", "کل", "سارا", "ساره", "حمید", "حميده",
		"Ира", "Яра", "Οοφία", "דן", "דו", "ดา", "ตา", "김민주", "😀", "😃", "رضا۱", "رضا۵",
	}, ordinary...)
	for i, a := range different {
		for _, b := range different[:i] {
			assert.False(t, names.Alike(a, b), "%q and %q", a, b)
			assert.NotEqual(t, names.Skeleton(a), names.Skeleton(b))
		}
	}
}

func TestCleanText(t *testing.T) {
	for raw, want := range map[string]string{
		` <img src=x onerror="a()"> &amp; `: `<img src=x onerror="a()"> &amp;`,
		"one\r\ntwo\tthree\x1b":             "one\ntwo three",
		"\u202eمی\u200cسازم":                "می\u200cسازم",
		"x" + strings.Repeat("\u0301", 40):  "x" + strings.Repeat("\u0301", 8),
		strings.Repeat("😀", names.MaxText):  strings.Repeat("😀", names.MaxText),
	} {
		got, err := names.CleanText(raw)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for raw, want := range map[string]protocol.Code{
		"": protocol.Malformed, "\u200b \n": protocol.Malformed, "a\xff": protocol.Malformed,
		strings.Repeat("a", names.MaxText+1): protocol.TooLarge,
	} {
		_, err := names.CleanText(raw)
		assert.Equal(t, want, protocol.CodeOf(err), "%+q", raw)
	}
}

func FuzzCleanIsStable(f *testing.F) {
	for _, name := range ordinary {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		name, err := names.Clean(raw)
		if err != nil {
			require.Equal(t, protocol.BadName, protocol.CodeOf(err))
			return
		}
		again, err := names.Clean(name)
		require.NoError(t, err)
		require.Equal(t, name, again)
		require.True(t, names.Alike(name, name))
	})
}

func BenchmarkRosterOf200000(b *testing.B) {
	rows := make([]string, 200_000)
	for i := range rows {
		rows[i] = fmt.Sprintf("%s %d", ordinary[i%17], i)
	}
	for b.Loop() {
		for _, row := range rows {
			name, err := names.Clean(row)
			if err != nil || names.Skeleton(name) == "" {
				b.Fatal(row, err)
			}
		}
	}
}
