package charset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"hellapagos/internal/charset"
)

func TestEveryUnicodeEncodingReadsTheSame(t *testing.T) {
	const text = `{"about":"هلاپاگوس ⛵"}`
	for _, encoding := range append(unicode.All, utf32.All...) {
		saved, err := encoding.NewEncoder().Bytes([]byte(text))
		require.NoError(t, err)
		assert.Equal(t, text, string(charset.JSONToUTF8(saved)), "%v", encoding)
	}
	assert.Equal(t, text, string(charset.JSONToUTF8([]byte("\ufeff"+text+"\x1a"))))
}
