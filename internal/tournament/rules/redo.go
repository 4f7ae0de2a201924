package rules

import (
	"slices"

	"hellapagos/internal/events"
)

// Redo gives the events that bring a log from a backup up to a later LinkReissued, OrganisersChanged or WebhookRemoved.
func (s *State) Redo(lost events.Event) (due []events.Event) {
	switch e := lost.(type) {
	case *LinkReissued:
		if entrant := s.Entrant(e.Entrant); entrant != nil && entrant.Import != 0 {
			for link := entrant.Link + 1; link <= e.Link; link++ {
				due = append(due, s.reissue(e.Entrant, link))
			}
		}
	case *WebhookRemoved:
		if _, found := s.Webhook(e.ID); found {
			due = append(due, e)
		}
	case *OrganisersChanged:
		holds := e.Owner == s.Owner && slices.Equal(e.Organisers, s.Organisers) && e.Recovery <= s.Recovery
		if s.Status != "" && !holds {
			due = append(due, &OrganisersChanged{e.Owner, e.Organisers, max(e.Recovery, s.Recovery)})
		}
	}
	return due
}
