package service

import (
	"context"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// What the service answers. Put each with Ask.
var (
	// Overview is the tournament as By sees it. Its You says whether they are an organiser.
	Overview = rpc.Read[Question, protocol.Tournament]{Name: "tournament"}
	// Standings is a page of the standings: by Search, or from a Pinned board.
	Standings = rpc.Read[Question, StandingsAnswer]{Name: "tournament-standings"}
	// Tables is a page of tables: by Round, Entrant or Open.
	Tables = rpc.Read[Question, protocol.TablesPage]{Name: "tournament-tables"}

	// Entrants, Audit, Reports, Flags and Review refuse unless By is an organiser, and RecoveryCode unless the owner.
	Entrants     = rpc.Read[Question, protocol.EntrantsPage]{Name: "tournament-entrants"}
	Audit        = rpc.Read[Question, protocol.AuditPage]{Name: "tournament-audit"}
	Reports      = rpc.Read[Question, protocol.ReportsPage]{Name: "tournament-reports"}
	Review       = rpc.Read[Question, ReviewPart]{Name: "tournament-review"}
	Flags        = rpc.Read[Question, protocol.FlagsPage]{Name: "tournament-flags"}
	RecoveryCode = rpc.Read[Question, string]{Name: "tournament-recovery-code"}
)

// askTimeout outlasts a command's wait for its verdict, and the reading of a large tournament's log.
const askTimeout = 30 * time.Second

// Ask puts a question to the service that has the tournament.
func Ask[Q interface{ about() string }, A any](ctx context.Context, conn *bus.Conn, query rpc.Request[Q, A], question Q) (A, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return query.AskOwner(ctx, conn, conn.PartitionOf(question.about()), question)
}

// Question reads a tournament. Each query looks only at the fields that it has a use for.
type Question struct {
	Tournament string `json:"tournament"`
	By         string `json:"by,omitempty"`
	Limit      int    `json:"limit,omitempty"`
	After      int    `json:"after,omitempty"`
	// MinVersion rules out a board from before that version. All else is always as new as the log.
	MinVersion int    `json:"min_version,omitempty"`
	Search     string `json:"search,omitempty"`
	// Cursor is After for Reports.
	Cursor  string                 `json:"cursor,omitempty"`
	Status  protocol.EntrantStatus `json:"status,omitempty"`
	Round   int                    `json:"round,omitempty"`
	Table   int                    `json:"table,omitempty"`
	Entrant int                    `json:"entrant,omitempty"`
	Open    bool                   `json:"open,omitempty"`
	// Pin keeps the board for a while, so that later pages can name its version as Pinned.
	Pin    bool `json:"pin,omitempty"`
	Pinned int  `json:"pinned,omitempty"`
}

func (q Question) about() string { return q.Tournament }

// StandingsAnswer is a page of the standings. Its Stamp changes whenever any page may have.
type StandingsAnswer struct {
	Page  protocol.StandingsPage `json:"page"`
	Stamp string                 `json:"stamp"`
}

// ReviewPart is a review with one page of its chat. ChatNext is the After that gives the next page, alone.
type ReviewPart struct {
	protocol.TableReview
	ChatNext int `json:"chat_next,omitempty"`
}

// Request changes a tournament in a player's name.
type Request[Body any] struct {
	Tournament string `json:"tournament"`
	By         string `json:"by"`
	// Address is where a join or a claim came from. It is turned into a tag, and never stored.
	Address string `json:"address,omitempty"`
	Body    Body   `json:"body"`
}

func (r Request[Body]) about() string { return r.Tournament }
