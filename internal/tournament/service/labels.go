package service

import (
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// Label gives standings their names, for a reader that has counted them itself.
func (t *Tournament) Label(lines []protocol.Standing) {
	t.View(func(state *rules.State) {
		for i := range lines {
			t.register.Fill(state, &lines[i])
		}
	})
}

// LabelSeries is Label for a final's series, which may be nil.
func (t *Tournament) LabelSeries(series *protocol.Series) {
	if series == nil {
		return
	}
	t.View(func(state *rules.State) {
		for i := range series.Finalists {
			t.register.Fill(state, &series.Finalists[i].Standing)
		}
	})
}
