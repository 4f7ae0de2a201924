package roster

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"hellapagos/internal/protocol"
	"hellapagos/internal/protocol/textfile"
)

const saveAsUTF8 = `save it as "CSV UTF-8"`

// otherFormats are the files that get uploaded in a table's place, by how they begin.
var otherFormats = []struct{ magic, what string }{
	{"PK\x03\x04", "a zip archive, or a workbook that is not .xlsx"},
	{"\xd0\xcf\x11\xe0", "an old Excel workbook (.xls), or one with a password"},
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
			return "", nil, protocol.Because("roster_format").Refuse(protocol.BadRoster, "the file is %s; %s", format.what, saveAsUTF8)
		}
	}
	data, declared := textfile.ToUTF8(data)
	text := lineEnds.Replace(string(data))
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", nil, refuseRowFor(protocol.Because("roster_format"), 1+strings.Count(text[:at], "\n"), "the file is not text; %s", saveAsUTF8)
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
		return refuseRowFor(protocol.Because("garbled"), firstInvalid, "this row is not UTF-8, though the file is; type it again and %s", saveAsUTF8)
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
