// Package workbook turns an .xlsx file into the sheets that a roster is read from. It stands apart
// because its library is slow to compile.
package workbook

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
)

const (
	// MaxUnpackedBytes is the most that a workbook's parts may hold together.
	MaxUnpackedBytes = 256 << 20
	// The library reads a sheet row by row, but any other part whole, into many times its size.
	maxStringsBytes = 48 << 20
	maxOtherBytes   = 16 << 20
	maxMerges       = roster.MaxEntrants
	maxSheets       = 100
)

var errUnreadable = protocol.Because("roster_format").Refuse(protocol.BadRoster,
	`the file is a damaged workbook, a zip archive, or an .ods or .numbers file; save it as .xlsx or as "CSV UTF-8"`)

// Is says whether a file begins as a workbook does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// Measure gives a workbook's unpacked size, or refuses it, without unpacking anything. A part that
// holds more than it declares fails when it is read.
func Measure(data []byte) (unpacked uint64, _ error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0, errUnreadable
	}
	for _, part := range archive.File {
		unpacked += min(part.UncompressedSize64, MaxUnpackedBytes+1)
		if unpacked > MaxUnpackedBytes {
			return 0, tooLarge("the workbook", MaxUnpackedBytes)
		}
		if limit := limitOf(part.Name); part.UncompressedSize64 > limit {
			return 0, tooLarge("the workbook's part "+part.Name[:min(len(part.Name), 80)], limit)
		}
	}
	return unpacked, nil
}

func limitOf(part string) uint64 {
	switch part = strings.ToLower(part); {
	case strings.HasPrefix(part, "xl/worksheets/") && !strings.Contains(part, "_rels"), strings.HasPrefix(part, "xl/media/"):
		return MaxUnpackedBytes
	case part == "xl/sharedstrings.xml":
		return maxStringsBytes
	}
	return maxOtherBytes
}

func tooLarge(what string, limit uint64) error {
	return protocol.Because("workbook_size").Refuse(protocol.TooLarge, `%s unpacks to more than %d MB; copy the list into a new workbook, or save it as "CSV UTF-8"`, what, limit>>20)
}

// Open reads the visible sheets.
func Open(data []byte) (*roster.File, error) {
	if _, err := Measure(data); err != nil {
		return nil, err
	}
	sheets, err := readSheets(data)
	if _, refused := errors.AsType[*protocol.Refusal](err); refused {
		return nil, err
	}
	if err != nil || len(sheets) == 0 {
		return nil, errUnreadable
	}
	return roster.OpenSheets(sheets), nil
}

func readSheets(data []byte) (sheets []roster.Sheet, err error) {
	defer decider.Contain(&err)
	// With both limits alike, no part goes to a temporary file. Raw values have no rounding and no local format.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: MaxUnpackedBytes, UnzipXMLSizeLimit: MaxUnpackedBytes, RawCellValue: true,
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = book.Close() }()
	names := book.GetSheetList()
	if len(names) > maxSheets {
		return nil, protocol.Because("workbook_size").Refuse(protocol.TooLarge, "a workbook has at most %d sheets; copy the list into a new one", maxSheets)
	}
	parts, err := newInspector(data, book)
	if err != nil {
		return nil, err
	}
	room := roster.MaxBytes
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		found, err := parts.inspect(name)
		if err != nil {
			return nil, err
		}
		text, err := sheetAsCSV(book, name, found, room)
		if err != nil {
			return nil, err
		}
		sheets, room = append(sheets, roster.Sheet{Name: name, CSV: text, Hidden: found.hidden}), room-len(text)
	}
	return sheets, nil
}

func sheetAsCSV(book *excelize.File, sheet string, found *findings, room int) (string, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return "", err
	}
	defer func() { _ = rows.Close() }()
	var text strings.Builder
	lines := csv.NewWriter(&text)
	for row := 1; rows.Next(); row++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return "", err
		}
		for _, column := range found.unsaved[row] {
			cells = append(cells, make([]string, max(column-len(cells), 0))...)
			cells[column-1] = roster.UnsavedFormula
		}
		cells = found.merged.fill(cells, row)
		size := text.Len()
		for _, cell := range cells {
			size += len(cell)
		}
		if size > room {
			return "", protocol.Because("workbook_size").Refuse(protocol.TooLarge, "the workbook holds more than %d MB of text; delete the sheets and columns that the roster doesn't need", roster.MaxBytes>>20)
		}
		_ = lines.Write(cells) // A builder takes every write.
	}
	lines.Flush()
	return text.String(), rows.Error()
}
