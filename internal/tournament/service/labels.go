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
