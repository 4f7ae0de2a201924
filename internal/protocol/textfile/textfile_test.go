package textfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"hellapagos/internal/protocol/textfile"
)

func read(saved string) string { return string(textfile.ToUTF8([]byte(saved))) }

func TestEveryUnicodeEncodingReadsTheSame(t *testing.T) {
	encodings := append([]encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	}, utf32.All...)
	for _, text := range []string{`{"about":"هلاپاگوس ⛵"}`, "name\nBob\n", strings.Repeat("علی رضایی,the best of the rest\r\n", 200)} {
		for _, encoding := range encodings {
			saved, err := encoding.NewEncoder().String(text)
			require.NoError(t, err)
			assert.Equal(t, text, read(saved), "%v", encoding)
		}
		assert.Equal(t, text, read("\ufeff"+text+"\x1a"))
		assert.Equal(t, text, read(text+strings.Repeat("\x00", 500)))
	}
}
