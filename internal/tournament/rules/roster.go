package rules

import "hellapagos/internal/protocol"

// RowsPerPart is the most rows that one StageRoster command may carry.
const RowsPerPart = 5000

// Upload is a part of a roster for StageRoster, or the end of one for an import.
type Upload struct {
	Batch string `json:"batch"`
	// Offset counts the rows that were sent before this command.
	Offset int         `json:"offset"`
	Rows   []RosterRow `json:"rows,omitempty"`
	// Imports counts the earlier uploads that the rows were compared with.
	Imports int `json:"imports"`
}

func (s *State) stageRoster(r request) (facts, error) {
	if err := s.checkUpload(r.Upload); err != nil {
		return nil, err
	}
	upload := r.Upload
	if len(upload.Rows) > RowsPerPart || upload.Offset+len(upload.Rows) > MaxEntrants {
		return nil, protocol.Refuse(protocol.TooLarge, "the roster has too many rows")
	}
	for _, row := range upload.Rows {
		if e := s.Entrant(row.Entrant); row.Entrant != 0 && (e == nil || e.Import == 0) {
			return nil, protocol.Refuse(protocol.BadRoster, "entrant %d is not on the roster", row.Entrant)
		}
	}
	return facts{&RosterStaged{Batch: upload.Batch, Offset: upload.Offset, Rows: upload.Rows}}, nil
}

func (s *State) importRoster(r request, line *Audited) (facts, error) {
	if err := s.checkUpload(r.Upload); err != nil {
		return nil, err
	}
	if r.Upload.Offset == 0 {
		return nil, protocol.Refuse(protocol.BadRoster, "the roster has no rows")
	}
	added := 0
	for _, row := range s.Staged.Rows {
		if row.Entrant == 0 {
			added++
		}
	}
	line.Count = len(s.Staged.Rows)
	return facts{&RosterImported{}}, s.CheckRoom(added)
}

func (s *State) checkUpload(upload *Upload) error {
	if upload == nil || upload.Batch == "" {
		return protocol.Refuse(protocol.Malformed, "a roster is uploaded as a file")
	}
	follows := upload.Offset == 0 || (s.Staged != nil && s.Staged.Batch == upload.Batch && len(s.Staged.Rows) == upload.Offset)
	if !follows || upload.Imports != len(s.Imports) {
		return conflict("another roster was uploaded at the same time; nothing of this one was imported, so send it again")
	}
	return s.CheckRoom(0)
}

func (s *State) reissueLink(r request, line *Audited) (facts, error) {
	e, err := s.entrantOf(r, line)
	if err != nil {
		return nil, err
	}
	if e.Import == 0 {
		return nil, conflict("entrant %d is not from a roster, and has no link", r.Entrant)
	}
	return facts{&LinkReissued{Entrant: r.Entrant}}, nil
}
