package workbook

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"hellapagos/internal/protocol"
)

// inspector reads a sheet's XML for what the library passes over in silence: it takes damage for the end of
// the sheet or for an empty cell, and a formula that was never calculated for an empty one.
type inspector struct {
	// parts has each sheet's XML, by the sheet's name.
	parts         map[string]*zip.File
	sharedStrings int
	// zeroIsUnsaved holds for the programs that write 0 for every formula, and ask the spreadsheet to calculate.
	zeroIsUnsaved bool
}

func newInspector(data []byte, book *excelize.File) (*inspector, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	files := map[string]*zip.File{}
	for _, file := range archive.File {
		files[fileName(file.Name)] = file
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	var shared struct {
		Items []struct{} `xml:"si"`
	}
	if err := decodePart(files["workbook.xml.rels"], &links); err != nil {
		return nil, err
	}
	if part := files["sharedstrings.xml"]; part != nil {
		if err := decodePart(part, &shared); err != nil {
			return nil, err
		}
	}
	calculation, err := book.GetCalcProps()
	found := &inspector{
		parts: map[string]*zip.File{}, sharedStrings: len(shared.Items),
		zeroIsUnsaved: calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad,
	}
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if link.ID == sheet.ID {
				found.parts[sheet.Name] = files[fileName(link.Target)]
			}
		}
	}
	return found, err
}

// fileName leaves out the folders, which programs spell in several ways.
func fileName(part string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(part, `\`, "/")))
}

func openPart(part *zip.File) (*xml.Decoder, error) {
	if part == nil {
		return nil, errUnreadable
	}
	content, err := part.Open()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder, err
}

func decodePart(part *zip.File, into any) error {
	decoder, err := openPart(part)
	if err != nil {
		return err
	}
	return decoder.Decode(into)
}

// cell is a sheet's element c.
type cell struct {
	Place   string    `xml:"r,attr"`
	Type    string    `xml:"t,attr"`
	Style   int       `xml:"s,attr"` // The library drops a cell whose style is no number.
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
}

// findings are what a sheet's values don't show.
type findings struct {
	// unsaved has the columns of each row's formulas that have no result.
	unsaved map[int][]int
	hidden  map[int]bool
	merged  merges
}

// inspect refuses a sheet that is damaged.
func (in *inspector) inspect(sheet string) (*findings, error) {
	decoder, err := openPart(in.parts[sheet])
	found, at := &findings{unsaved: map[int][]int{}, hidden: map[int]bool{}}, place{}
	for err == nil {
		var token xml.Token
		token, err = decoder.Token()
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "row":
			err = at.enterRow(attribute(element, "r"))
			if hidden, _ := strconv.ParseBool(attribute(element, "hidden")); hidden {
				found.hidden[at.row] = true
			}
		case "c":
			var c cell
			err = errors.Join(decoder.DecodeElement(&c, &element), at.enterCell(c), in.checkString(c))
			if in.isUnsaved(c) {
				found.unsaved[at.row] = append(found.unsaved[at.row], at.column)
			}
		case "mergeCell":
			found.merged.add(attribute(element, "ref"))
			if len(found.merged.waiting) > maxMerges {
				return nil, protocol.Because("workbook_size").Refuse(protocol.TooLarge, "a sheet has at most %d merged cells; copy the list into a new workbook", maxMerges)
			}
		}
	}
	if !errors.Is(err, io.EOF) || decoder.InputOffset() == 0 {
		return nil, protocol.Because("workbook_damaged").Refuse(protocol.BadRoster,
			"the sheet %.40q is damaged at or after row %d; save the workbook again from a spreadsheet", sheet, max(at.row, 1))
	}
	found.merged.sort()
	return found, nil
}

func attribute(element xml.StartElement, name string) string {
	for _, found := range element.Attr {
		if found.Name.Local == name {
			return found.Value
		}
	}
	return ""
}

// isUnsaved is false of a formula whose result is an empty text.
func (in *inspector) isUnsaved(c cell) bool {
	return c.Formula != nil && c.Type != "inlineStr" && (c.Value == nil || *c.Value == "" && c.Type != "str" || *c.Value == "0" && in.zeroIsUnsaved)
}

func (in *inspector) checkString(c cell) error {
	if c.Type != "s" || c.Value == nil || *c.Value == "" {
		return nil
	}
	if index, err := strconv.Atoi(strings.TrimSpace(*c.Value)); err != nil || index < 0 || index >= in.sharedStrings {
		return errUnreadable
	}
	return nil
}

// place follows the rows and cells, which may leave out their numbers. The library would misplace one that is out of order.
type place struct{ row, column int }

func (p *place) enterRow(number string) (err error) {
	row := p.row + 1
	if number != "" {
		row, err = strconv.Atoi(number)
	}
	if err != nil || row <= p.row || row > excelize.TotalRows {
		return errUnreadable
	}
	p.row, p.column = row, 0
	return nil
}

func (p *place) enterCell(c cell) (err error) {
	column := p.column + 1
	if c.Place != "" {
		column, _, err = excelize.CellNameToCoordinates(c.Place)
	}
	if err != nil || column <= p.column || column > excelize.MaxColumns {
		return errUnreadable
	}
	p.column = column
	return nil
}
