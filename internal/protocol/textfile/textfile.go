// Package textfile turns the files that people bring into UTF-8.
package textfile

import (
	"bytes"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// sampleBytes is how much of a file the detector reads.
const sampleBytes = 1024

var wideEncodings = map[string]encoding.Encoding{
	"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
	"UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
}

// ToUTF8 undoes UTF-16 and UTF-32 where the detector is sure of them, and drops a byte order mark and the Ctrl-Z
// or zeros that old Windows programs end a file with. Other bytes stay as they are.
func ToUTF8(data []byte) []byte {
	found, err := chardet.NewTextDetector().DetectBest(data[:min(len(data), sampleBytes)])
	if err == nil && found.Confidence == 100 && wideEncodings[found.Charset] != nil {
		data, _ = wideEncodings[found.Charset].NewDecoder().Bytes(data) // These decoders replace what they cannot read, and never fail.
	}
	return bytes.TrimRight(bytes.TrimLeft(data, "\ufeff"), "\x00\x1a")
}
