// Package jsonfile reads JSON files as editors, shells and other programs save them.
package jsonfile

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ToUTF8 undoes UTF-16, UTF-32, a byte order mark and end-of-file padding. JSON begins with an
// ASCII character, so its first bytes tell the encoding even without a mark.
func ToUTF8(data []byte) []byte {
	if wide := wideEncoding(data); wide != nil {
		if decoded, err := wide.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	return bytes.TrimRight(bytes.TrimLeft(data, "\ufeff"), "\x00\x1a")
}

func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case len(data) < 4:
		return nil
	case data[0] == 0 && data[1] == 0:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case data[2] == 0 && data[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case data[0] == 0 || data[0] == 0xfe:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case data[1] == 0 || data[0] == 0xff:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}
