// Package invite leads people to tables: by a short code, or by a host's link to the seat that they lost.
package invite

import (
	"time"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
)

const (
	codeLifetime     = 7 * 24 * time.Hour
	seatLinkLifetime = 24 * time.Hour
)

// Service runs beside the storage. Any number of them may run at once.
type Service struct {
	conn      *bus.Conn
	chat      *chat.Service
	codes     vault.Bucket
	former    vault.Bucket
	seatLinks onetime.Store[lostSeat]
}

// New makes a service. It answers gateways once its Endpoints are served.
func New(conn *bus.Conn, talk *chat.Service) *Service {
	return &Service{
		conn: conn, chat: talk, codes: vault.NewBucket(conn, "code"), former: vault.NewBucket(conn, "former-seat"),
		seatLinks: onetime.Store[lostSeat]{Bucket: vault.NewBucket(conn, "seat-link"), Lifetime: seatLinkLifetime},
	}
}

var (
	codeQuery      = rpc.Write[string, Code]{Name: "link-code"}
	lookUpQuery    = rpc.Read[string, Destination]{Name: "link-look-up"}
	offerSeatQuery = rpc.Write[seatOffer, onetime.Ticket]{Name: "link-offer-seat"}
	claimSeatQuery = rpc.Write[seatClaim, Destination]{Name: "link-claim-seat"}
)

// Endpoints are the requests that the service answers.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{codeQuery.By(s.codeOf), lookUpQuery.By(s.lookUp), offerSeatQuery.By(s.offerSeat), claimSeatQuery.By(s.claimSeat)}
}

// Destination is the table that a code or link leads to.
type Destination struct {
	Game string `json:"game"`
}
