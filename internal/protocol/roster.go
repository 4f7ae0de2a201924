package protocol

// RosterChange is what a row of a roster does to the tournament.
type RosterChange string

// The changes.
const (
	RosterNew     RosterChange = "new"
	RosterUpdated RosterChange = "updated"
	RosterSame    RosterChange = "same"
)

// RosterLine is a row of a roster, as it was understood.
type RosterLine struct {
	Name   string       `json:"name"`
	Team   string       `json:"team"`
	Rating *float64     `json:"rating"`
	Ref    string       `json:"ref"`
	Row    int          `json:"row" doc:"From 1, as a spreadsheet counts"`
	Change RosterChange `json:"change" enum:"new,updated,same"`
}

// RosterLayout is where a file's entrants stand. Everything counts from 1.
type RosterLayout struct {
	Sheet   int            `json:"sheet,omitempty" doc:"Of a workbook"`
	Header  int            `json:"header" doc:"The header's row, or 0 for none"`
	Columns map[string]int `json:"columns" doc:"Where name, surname, team, rating and ref stand"`
	Ignored []RosterColumn `json:"ignored" doc:"The other columns"`
}

// RosterColumn is a column of a file.
type RosterColumn struct {
	Column  int    `json:"column"`
	Heading string `json:"heading"`
}

// RosterReply answers an upload.
type RosterReply struct {
	Entrants []RosterLine `json:"entrants" doc:"Every row of the file, in its order"`
	Added    int          `json:"added"`
	Updated  int          `json:"updated" doc:"Rows that changed an entrant whom an earlier upload added"`
	RosterLayout
}

// RosterGrid shows a file and how it would be read, even if it would be refused.
type RosterGrid struct {
	RosterLayout
	Encodings []RosterEncoding `json:"encodings,omitempty" doc:"For a text file that is not Unicode: the common encodings that it could be in"`
	Sheets    []string         `json:"sheets,omitempty" doc:"The names of a workbook's visible sheets"`
	Rows      []RosterGridRow  `json:"rows" doc:"The first 200 filled rows, the last 20, and any that is refused, skipped or kept"`
	Filled    int              `json:"filled" doc:"How many filled rows the file has"`
	Added     int              `json:"added"`
	Updated   int              `json:"updated"`
	Same      int              `json:"same"`
	Problem   *RosterProblem   `json:"problem,omitempty" doc:"Why an import would be refused"`
}

// RosterEncoding is one way to read a text file.
type RosterEncoding struct {
	Name   string `json:"name" doc:"For the query's encoding"`
	Sample string `json:"sample" doc:"A few of the file's cells, read in it"`
}

// RosterGridRow is a row of a file.
type RosterGridRow struct {
	Row     int         `json:"row"`
	Cells   []string    `json:"cells" doc:"The first 100, each cut at 120 characters"`
	Entrant *RosterLine `json:"entrant,omitempty"`
}

// RosterProblem is the refusal that an import would get.
type RosterProblem struct {
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
	Row    int    `json:"row,omitempty"`
	Rows   []int  `json:"rows,omitempty" doc:"Where it asks to skip or keep several rows, all of them, up to 500"`
	Asks   string `json:"asks,omitempty" enum:"encoding,sheet,header,columns,skip" doc:"The choice that would settle it"`
	Cause
}
