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

// ToUTF8 undoes UTF-16 and UTF-32, and drops a byte order mark and the Ctrl-Z or zeros that old Windows
// programs end a file with. Other bytes stay as they are. It also says whether the file had a mark.
func ToUTF8(data []byte) (text []byte, marked bool) {
	if wide := wideEncodings[charset(data)]; wide != nil {
		data, _ = wide.NewDecoder().Bytes(data) // These decoders replace what they cannot read, and never fail.
	}
	text = bytes.TrimLeft(data, "\ufeff")
	return bytes.TrimRight(text, "\x00\x1a"), len(text) < len(data)
}

func charset(data []byte) string {
	found, err := chardet.NewTextDetector().DetectBest(data[:min(len(data), sampleBytes)])
	if err == nil && found.Confidence == 100 {
		return found.Charset
	}
	return unmarkedUTF16(data)
}

// unmarkedUTF16 finds UTF-16 that has no mark, by its line ends and JSON's braces. It is ours because the
// detectors (gogs/chardet, wlynxg/chardet) take such a file for Latin-1 when its text is Persian.
func unmarkedUTF16(data []byte) string {
	if bytes.Count(bytes.TrimRight(data, "\x00"), []byte{0}) < 2 {
		return ""
	}
	for i := 0; i+1 < len(data); i += 2 {
		switch string(data[i : i+2]) {
		case "\n\x00", "\r\x00", "{\x00":
			return "UTF-16LE"
		case "\x00\n", "\x00\r", "\x00{":
			return "UTF-16BE"
		}
	}
	return ""
}
