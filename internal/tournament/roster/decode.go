package roster

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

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

// commonEncodings are offered for a file that is not Unicode: what spreadsheets save in, by the computer's language.
var commonEncodings = []string{
	"windows-1252", "windows-1256", "windows-1254", "windows-1250", "windows-1251", "windows-1253", "windows-1255", "windows-1257",
	"windows-1258", "windows-874", "macintosh", "shift_jis", "gb18030", "big5", "euc-kr", "utf-16le", "utf-16be",
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "")

// OpenText decodes a CSV file or its like. A file that is not Unicode is read only in an encoding that the organiser
// names, as the same bytes spell names in several: Turkish "Ayşe" is Western "Ayþe".
func OpenText(data []byte, named encoding.Encoding) (*File, error) {
	if len(data) > MaxBytes {
		return nil, protocol.Because("roster_size", "max", MaxBytes>>20).Refuse(protocol.TooLarge, "a roster is at most %d MB; delete the columns that it doesn't need", MaxBytes>>20)
	}
	for _, format := range otherFormats {
		if bytes.HasPrefix(data, []byte(format.magic)) {
			return nil, protocol.Because("roster_format").Refuse(protocol.BadRoster, "the file is %s; %s", format.what, saveAsUTF8)
		}
	}
	file, text := &File{}, string(textfile.ToUTF8(data))
	if !isUTF8Text(text) {
		file.undecoded = data
		if named != nil {
			text = decode(data, named)
		}
	}
	text = lineEnds.Replace(text)
	file.sheets, file.unsure = []Sheet{{CSV: strings.ToValidUTF8(text, "\ufffd")}}, askEncoding(text)
	return file, nil
}

func isUTF8Text(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// askEncoding names the first row that is not text, if there is one.
func askEncoding(text string) error {
	row := 0
	for line := range strings.Lines(text) {
		row++
		if !isUTF8Text(line) {
			return ask(asksEncoding, row, "this is not UTF-8 text; name the file's encoding, as in encoding=windows-1256, or %s", saveAsUTF8)
		}
	}
	return nil
}

func decode(data []byte, from encoding.Encoding) string {
	decoded, _ := from.NewDecoder().Bytes(data) // A decoder replaces what it cannot read, and never fails.
	text := strings.TrimRight(string(decoded), "\x00\x1a")
	if from == charmap.Windows1256 && !looksArabic(text) {
		// This encoding has no Persian yeh, so Windows saved each as the Arabic one.
		return strings.ReplaceAll(text, "ي", "ی")
	}
	return text
}

// looksArabic is true of text with a spelling that only Arabic has, and no letter that only Persian has.
func looksArabic(text string) bool {
	return (strings.ContainsAny(text, "ةإ") || strings.Contains(text, "الاسم")) && !strings.ContainsAny(text, "پچژگک")
}

// samples shows the same cells in each common encoding, for the organiser to choose by.
func samples(data []byte) (found []protocol.RosterEncoding) {
	const sampledBytes = 32 << 10
	firstSpecial := max(bytes.IndexFunc(data, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf }), 0)
	start := (bytes.LastIndexAny(data[:firstSpecial], "\r\n") + 1) &^ 1 // A unit of UTF-16 begins at an even byte.
	for _, name := range commonEncodings {
		from, _ := htmlindex.Get(name)
		if text := decode(data[start:min(start+sampledBytes, len(data))], from); isUTF8Text(text) {
			found = append(found, protocol.RosterEncoding{Name: name, Sample: tellingCells(text)})
		}
	}
	return found
}

// tellingCells gives the first few cells that each bring a new letter beyond ASCII.
func tellingCells(text string) string {
	const most = 4
	var cells []string
	for cell := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\r\n\""+separators, r) }) {
		shown := strings.Join(cells, "")
		if len(cells) < most && strings.ContainsFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf && !strings.ContainsRune(shown, r) }) {
			cells = append(cells, shorten(trim(cell), gridCellRunes/most))
		}
	}
	return strings.Join(cells, " · ")
}
