package roster

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"hellapagos/internal/protocol"
)

const saveAsUTF8 = `save it as "CSV UTF-8"`

// otherFormats are the files that get uploaded in a table's place, by how they begin.
var otherFormats = []struct{ magic, what string }{
	{"PK\x03\x04", "a workbook (.xlsx, .ods or .numbers) or a zip archive"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)"},
	{"%PDF-", "a PDF"},
	{"\x1f\x8b", "a gzip archive"},
	{"\x89PNG", "a picture"},
	{"\xff\xd8\xff", "a picture"},
	{`{\rtf`, "a rich text document"},
	{"<?xml", "an XML document"},
	{"<html", "a web page"},
	{"<!DOCTYPE", "a web page"},
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "")

// decode gives the file as UTF-8 with "\n" line ends, and its code page if it had one.
func decode(data []byte) (string, *codePage, error) {
	for _, format := range otherFormats {
		if bytes.HasPrefix(data, []byte(format.magic)) {
			return "", nil, protocol.Refuse(protocol.BadRoster, "the file is %s; %s", format.what, saveAsUTF8)
		}
	}
	if wide := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil {
			return "", nil, protocol.Refuse(protocol.BadRoster, "the file's text is damaged; %s", saveAsUTF8)
		}
		data = decoded
	}
	declared := bytes.HasPrefix(data, []byte("\ufeff"))
	// Old Windows programs end a file with Ctrl-Z, or pad it with zeros.
	text := lineEnds.Replace(strings.TrimRight(string(data), "\x00\x1a"))
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", nil, refuseRow(1+strings.Count(text[:at], "\n"), "the file is not text; %s", saveAsUTF8)
	}
	if utf8.ValidString(text) {
		return text, nil, nil
	}
	if err := refuseMixed(text, declared); err != nil {
		return "", nil, err
	}
	page := guessCodePage(text)
	return page.decode(text), page, nil
}

// wideEncoding knows UTF-16 and UTF-32 by their mark, and UTF-16 without one by its line ends.
func wideEncoding(data []byte) encoding.Encoding {
	little, big := 0, 0
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		little++
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		big++
	case bytes.Count(bytes.TrimRight(data, "\x00"), []byte{0}) > 1:
		little, big = countWideLineEnds(data)
	}
	switch {
	case little > big:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case big > little:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func countWideLineEnds(data []byte) (little, big int) {
	for i := 0; i+1 < len(data); i += 2 {
		switch string(data[i : i+2]) {
		case "\n\x00", "\r\x00":
			little++
		case "\x00\n", "\x00\r":
			big++
		}
	}
	return little, big
}

// refuseMixed stops a file that is UTF-8 only in part: any one reading would garble some of its names.
func refuseMixed(text string, declared bool) error {
	row, firstInvalid, someUTF8 := 0, 0, declared
	for line := range strings.Lines(text) {
		row++
		if utf8.ValidString(line) {
			someUTF8 = someUTF8 || surelyUTF8(line)
		} else if firstInvalid == 0 {
			firstInvalid = row
		}
	}
	if someUTF8 {
		return refuseRow(firstInvalid, "this row is not UTF-8, though the file is; type it again and %s", saveAsUTF8)
	}
	return nil
}

// surelyUTF8 tells real UTF-8 from a few bytes of a code page that are valid by chance.
func surelyUTF8(line string) bool {
	wide := 0
	for _, r := range line {
		if r >= 'À' && r <= 'ž' {
			return true
		}
		if r >= utf8.RuneSelf {
			wide++
		}
	}
	return wide >= 3
}
