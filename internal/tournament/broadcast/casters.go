package broadcast

import (
	"context"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// MaxLinks is how many links a tournament may have that are not revoked.
const MaxLinks = 100

var errBadLink = protocol.Because("caster_link_wrong").Refuse(protocol.Forbidden, "this caster's link is wrong, or has been revoked")

// settings is what is stored of a tournament's casting. It is no part of the log.
type settings struct {
	Issued int          `json:"issued"`
	Links  []storedLink `json:"links"`
	// Pin is the live channel's, and the delayed one's too while DelayedPin is nil.
	Pin        rules.Place  `json:"pin,omitzero"`
	DelayedPin *rules.Place `json:"delayed_pin,omitempty"`
	// Followed and DelayedFollowed keep each channel on its table through a restart.
	Followed        rules.Place `json:"followed,omitzero"`
	DelayedFollowed rules.Place `json:"delayed_followed,omitzero"`
}

func settingsBucket(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "caster") }

func (b *settings) pinOf(delayed bool) rules.Place {
	if delayed && b.DelayedPin != nil {
		return *b.DelayedPin
	}
	return b.Pin
}

func (b *settings) setPin(feed string, place rules.Place) {
	switch feed {
	case liveFeed:
		b.Pin, b.DelayedPin = place, new(b.pinOf(true))
	case delayedFeed:
		b.DelayedPin = &place
	default:
		b.Pin, b.DelayedPin = place, nil
	}
}

func (b *settings) followed(delayed bool) *rules.Place {
	if delayed {
		return &b.DelayedFollowed
	}
	return &b.Followed
}

type storedLink struct {
	Number  int       `json:"number"`
	Hash    string    `json:"hash"`
	Created time.Time `json:"created"`
}

func (b *settings) numbers() (numbers []int) {
	for _, link := range b.Links {
		numbers = append(numbers, link.Number)
	}
	return numbers
}

// find gives the number of the link that has the hash.
func (b *settings) find(hash string) (int, error) {
	at := slices.IndexFunc(b.Links, func(link storedLink) bool { return link.Hash == hash })
	if at < 0 {
		return 0, errBadLink
	}
	return b.Links[at].Number, nil
}

func (s *Service) changeSettings(ctx context.Context, id string, change func(*settings) error) error {
	_, err := vault.Update(ctx, s.settings, id, 0, change)
	return err
}

// identity is what a caller is to a tournament.
type identity struct {
	organiser, caster bool
	delay             int
	settings          settings
}

func (who identity) mayPin() bool { return who.organiser || who.caster }

func (s *Service) identify(ctx context.Context, r request) (who identity, _ error) {
	t, err := s.tournaments.Open(ctx, r.Tournament)
	if err != nil {
		return who, err
	}
	t.View(func(state *rules.State) { who.organiser, who.delay = state.IsOrganiser(r.By), state.Plan.CasterDelay })
	who.settings, err = vault.Load[settings](ctx, s.settings, r.Tournament)
	if err == nil && r.Link != "" {
		_, err = who.settings.find(r.Link)
		who.caster = err == nil
	}
	return who, err
}

func (s *Service) identifyOrganiser(ctx context.Context, r request) (identity, error) {
	who, err := s.identify(ctx, r)
	if err == nil && !who.organiser {
		err = rules.ErrNotOrganiser
	}
	return who, err
}

func (s *Service) admit(ctx context.Context, r request) (int, error) {
	b, err := vault.Load[settings](ctx, s.settings, r.Tournament)
	if err != nil {
		return 0, err
	}
	return b.find(r.Link)
}

func (s *Service) issue(ctx context.Context, r request) (Link, error) {
	who, err := s.identifyOrganiser(ctx, r)
	if err != nil {
		return Link{}, err
	}
	if who.delay == 0 {
		return Link{}, errNoFeed
	}
	link := Link{Created: time.Now().UTC().Truncate(time.Second), Secret: linkSecret(rpc.RequestID(ctx))}
	err = s.changeSettings(ctx, r.Tournament, func(b *settings) error {
		for _, stored := range b.Links {
			if stored.Hash == onetime.Key(link.Secret) {
				link.Number, link.Created = stored.Number, stored.Created
				return nil
			}
		}
		if len(b.Links) >= MaxLinks {
			return protocol.Because("too_many", "max", MaxLinks).Refuse(protocol.Conflict, "a tournament has at most %d caster's links; revoke one first", MaxLinks)
		}
		b.Issued++
		link.Number = b.Issued
		b.Links = append(b.Links, storedLink{link.Number, onetime.Key(link.Secret), link.Created})
		return nil
	})
	return link, err
}

// linkSecret is the same for each copy of a request, so that it makes one link.
func linkSecret(request string) string {
	return strings.ToUpper(ids.Derive("caster link 1", request) + ids.Derive("caster link 2", request)[:10])
}

func (s *Service) revoke(ctx context.Context, r request) (done struct{}, err error) {
	who, err := s.identifyOrganiser(ctx, r)
	switch {
	case err != nil:
		return done, err
	case r.Number < 1 || r.Number > who.settings.Issued:
		return done, protocol.Refuse(protocol.NotFound, "there is no link %d", r.Number)
	case !slices.Contains(who.settings.numbers(), r.Number):
		return done, nil
	}
	return done, s.players.Order(ctx, r.Tournament, sanction.Order{RevokeCasterLink: &sanction.CasterLinkRevoked{Number: r.Number}}, vault.NewStage())
}

// Handlers remove a link that was revoked.
func Handlers(conn *bus.Conn) []reactor.Handler {
	return []reactor.Handler{reactor.On("remove-caster-link", func(ctx context.Context, cause reactor.Cause[*sanction.CasterLinkRevoked]) error {
		return RemoveLink(ctx, conn, cause.ID, cause.Event.Number)
	})}
}

// RemoveLink also keeps the number from being issued, as it would be after a restore from before the link.
func RemoveLink(ctx context.Context, conn *bus.Conn, tournament string, number int) error {
	_, err := vault.Update(ctx, settingsBucket(conn), tournament, 0, func(b *settings) error {
		b.Issued = max(b.Issued, number)
		b.Links = slices.DeleteFunc(b.Links, func(link storedLink) bool { return link.Number == number })
		return nil
	})
	return err
}

// pin takes the zero place for none. A caster's table is looked up on the delayed timeline, so the
// answer tells nothing of a round that the feed has not reached.
func (s *Service) pin(ctx context.Context, r request) (done struct{}, err error) {
	who, err := s.identify(ctx, r)
	if err == nil && !who.mayPin() {
		err = protocol.Refuse(protocol.NotHost, "only an organiser, or a caster with a link, may pin a table")
	}
	if err == nil && r.Place != (rules.Place{}) {
		err = s.withTimeline(ctx, r.Tournament, who.caster || r.Feed == delayedFeed, func(t *timeline) (err error) {
			t.view(func() {
				if _, seated := t.state.IndexOf(r.Place); !seated || r.Place.Round != len(t.state.Rounds) {
					err = protocol.Because("table_not_shown").Refuse(protocol.Conflict, "table %d of round %d is not in the round that is being shown", r.Place.Table, r.Place.Round)
				}
			})
			return err
		})
	}
	if err != nil {
		return done, err
	}
	return done, s.changeSettings(ctx, r.Tournament, func(b *settings) error {
		b.setPin(r.Feed, r.Place)
		return nil
	})
}
