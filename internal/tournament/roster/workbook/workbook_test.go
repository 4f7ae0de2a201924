package workbook_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/roster/workbook"
)

func fill(t *testing.T, book *excelize.File, sheet string, rows ...[]any) {
	t.Helper()
	_, err := book.NewSheet(sheet)
	require.NoError(t, err)
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow(sheet, fmt.Sprint("B", i+1), &row))
	}
}

func read(t *testing.T, book *excelize.File, choices roster.Choices) ([]roster.Entrant, error) {
	t.Helper()
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	file, err := workbook.Open(data.Bytes())
	require.NoError(t, err)
	found, err := file.Read(choices)
	return found.Entrants, err
}

func TestASheetIsReadAsItLooks(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Notes", []any{"Pay by Friday"})
	fill(t, book, "Entries",
		[]any{"Spring open"}, []any{}, []any{"Team", "Name", "Rating", "Ref"},
		[]any{"Red", `Holm; "Eva"`, 1500.25, 12345678901, "a note with no heading"}, []any{nil, "علی", "۱۶۰۰"}, []any{nil, "Jon"})
	require.NoError(t, book.MergeCell("Entries", "B1", "E1"))
	require.NoError(t, book.MergeCell("Entries", "B4", "B5"))
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 3})
	require.NoError(t, err)
	require.NoError(t, book.SetCellStyle("Entries", "D4", "D4", rounded))
	entrants, err := read(t, book, roster.Choices{})
	require.NoError(t, err)
	assert.Equal(t, []roster.Entrant{
		{Name: `Holm; "Eva"`, Team: "Red", Rating: new(1500.25), Ref: "12345678901", Row: 4},
		{Name: "علی", Team: "Red", Rating: new(1600.0), Row: 5}, {Name: "Jon", Row: 6},
	}, entrants)
}

func TestTwoListsAreAQuestionUnlessOneIsHidden(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", []any{"Name"}, []any{"Eva"})
	fill(t, book, "Reserves", []any{"Name"}, []any{"Jon"})
	_, err := read(t, book, roster.Choices{})
	require.ErrorContains(t, err, `"Sheet1" and "Reserves" could each be the list`)
	entrants, err := read(t, book, roster.Choices{Sheet: 2})
	require.NoError(t, err)
	assert.Equal(t, "Jon", entrants[0].Name)
	require.NoError(t, book.SetSheetVisible("Reserves", false))
	entrants, err = read(t, book, roster.Choices{})
	require.NoError(t, err)
	assert.Equal(t, "Eva", entrants[0].Name)
}

func TestWhatIsNoWorkbookOrTooLargeIsRefused(t *testing.T) {
	declaring := func(part string, size uint64) []byte {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		_, err := archive.CreateRaw(&zip.FileHeader{Name: part, UncompressedSize64: size})
		require.NoError(t, err)
		require.NoError(t, archive.Close())
		return data.Bytes()
	}
	for want, files := range map[protocol.Code][][]byte{
		protocol.BadRoster: {[]byte("PK\x03\x04\x14\x00"), declaring("content.xml", 0), declaring("xl/workbook.xml", 9)},
		protocol.TooLarge: {
			declaring("xl/worksheets/sheet1.xml", workbook.MaxUnpackedBytes+1), declaring("xl/worksheets/sheet1.xml", 1<<63),
			declaring("xl/sharedStrings.xml", 100<<20), declaring("xl/styles.xml", 20<<20),
		},
	} {
		for i, file := range files {
			_, err := workbook.Open(file)
			assert.Equal(t, want, protocol.CodeOf(err), i)
		}
	}
}

// edited gives a list of 20 whose sheet has one piece of its XML replaced.
func edited(t *testing.T, pattern, replacement string, calculateOnLoad bool) []byte {
	t.Helper()
	book := excelize.NewFile()
	rows := [][]any{{"Name", "Rating", "Fee"}}
	for i := range 20 {
		rows = append(rows, []any{fmt.Sprint("Player ", i), 1500 + i, 7})
	}
	fill(t, book, "Sheet1", rows...)
	require.NoError(t, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &calculateOnLoad}))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	parts, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	require.NoError(t, err)
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, part := range parts.File {
		content, err := fs.ReadFile(parts, part.Name)
		require.NoError(t, err)
		if part.Name == "xl/worksheets/sheet1.xml" {
			require.Regexp(t, pattern, string(content))
			content = regexp.MustCompile(pattern).ReplaceAll(content, []byte(replacement))
		}
		file, err := archive.Create(part.Name)
		require.NoError(t, err)
		_, err = file.Write(content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.Bytes()
}

func TestADamagedSheetIsRefusedWhole(t *testing.T) {
	for pattern, replacement := range map[string]string{
		`<row r="7".*`:                "",
		`<row r="7"`:                  `<<row r="7"`,
		`<row r="8"`:                  `<row r="3"`,
		`<v>1505</v>`:                 `<v>1505</x>`,
		`<c r="C7"`:                   `<c r="C7" s="x"`,
		`<c r="D7"`:                   `<c r="A7"`,
		`(<c r="B7" t="s"><v>)[0-9]+`: "${1}999",
	} {
		_, err := workbook.Open(edited(t, pattern, replacement, false))
		require.ErrorContains(t, err, `"Sheet1" is damaged at or after row`, pattern)
		assert.Equal(t, protocol.BadRoster, protocol.CodeOf(err))
	}
}

func TestAFormulaIsReadOnlyIfItsResultIsSaved(t *testing.T) {
	const rating, fee, unsaved = `<c r="C7">.*?</c>`, `<c r="D7">.*?</c>`, "row 7: a formula's result is not saved"
	for _, c := range []struct {
		pattern, cell   string
		calculateOnLoad bool
		rating          *float64
		refusal         string
	}{
		{rating, `<c r="C7"><f>C6+1</f></c>`, false, nil, unsaved},
		{rating, `<c r="C7"><f>C6+1</f><v/></c>`, false, nil, unsaved},
		{rating, `<c r="C7"><f>C6+1</f><v>0</v></c>`, true, nil, unsaved},
		{rating, `<c r="C7"><f>C6*0</f><v>0</v></c>`, false, new(0.0), ""},
		{rating, `<c r="C7"><f>C6+9</f><v>1513</v></c>`, true, new(1513.0), ""},
		{rating, `<c r="C7" t="str"><f>""</f><v></v></c>`, false, nil, ""},
		{fee, `<c r="D7"><f>D6</f></c>`, false, new(1505.0), ""},
		{`</sheetData>`, `<row r="22"><c r="D22"><f>D6</f></c></row></sheetData>`, false, new(1505.0), ""},
	} {
		file, err := workbook.Open(edited(t, c.pattern, c.cell, c.calculateOnLoad))
		require.NoError(t, err)
		read, err := file.Read(roster.Choices{})
		if c.refusal != "" {
			require.ErrorContains(t, err, c.refusal, c.cell)
			continue
		}
		require.NoError(t, err, c.cell)
		require.Len(t, read.Entrants, 20)
		assert.Equal(t, c.rating, read.Entrants[5].Rating, c.cell)
	}
}

func TestHiddenRowsAreAQuestion(t *testing.T) {
	file, err := workbook.Open(edited(t, `<row r="([79])"`, `<row r="$1" hidden="1"`, false))
	require.NoError(t, err)
	_, err = file.Read(roster.Choices{})
	require.ErrorContains(t, err, "row 7: it is hidden in the workbook, as by a filter; say skip=7,9")
	read, err := file.Read(roster.Choices{Skip: map[int]bool{7: true}, Keep: map[int]bool{9: true}})
	require.NoError(t, err)
	assert.Len(t, read.Entrants, 19)
}

func TestMergedCellsCountInALargeWorkbook(t *testing.T) {
	const merged = `<mergeCells><mergeCell ref="C2:C3"/></mergeCells>`
	file, err := workbook.Open(edited(t, `</sheetData>`, "</sheetData>"+merged+strings.Repeat(" ", 9<<20), false))
	require.NoError(t, err)
	read, err := file.Read(roster.Choices{})
	require.NoError(t, err)
	assert.Equal(t, new(1500.0), read.Entrants[1].Rating)
}
