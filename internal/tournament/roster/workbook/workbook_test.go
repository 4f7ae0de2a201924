package workbook_test

import (
	"archive/zip"
	"bytes"
	"fmt"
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
