// Package texts keeps people's words out of a tournament's log, which holds only their keys: its name, its
// plan's texts, announcements, reasons and entrants' answers.
package texts

import (
	"context"
	"errors"
	"strings"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/tournament/rules"
)

// The texts that a tournament is created with.
const (
	Name        = "name"
	Password    = "password"
	Question    = "question"
	Description = "description"
)

const maxCached = 20_000

// Ref says where a text is. One with an Author is sealed with their key, and dies with it. The zero Ref is no text.
type Ref struct {
	Tournament string `json:"tournament"`
	Key        string `json:"key"`
	Author     string `json:"author,omitempty"`
}

// OfLine refers to the words of a line of the audit log. A tournament's name outlives its author.
func OfLine(tournament string, line rules.Audited) Ref {
	switch {
	case line.Text == "" || line.Redacted:
		return Ref{}
	case isName(line.Action):
		return Ref{tournament, line.Text, ""}
	}
	return Ref{tournament, line.Text, line.By}
}

// OfPlan refers to a text that a tournament was created with, under its rules.State.CreationKey.
func OfPlan(tournament, key, creator string) Ref {
	if !strings.HasSuffix(key, Description) {
		creator = ""
	}
	return Ref{tournament, key, creator}
}

// First refers to one of the texts that a tournament was created with.
func First(state *rules.State, field string) Ref {
	return OfPlan(state.ID, state.CreationKey(field), state.Audit[0].By)
}

// NameOf refers to a tournament's present name, unless it is taken down.
func NameOf(state *rules.State) Ref {
	if state.Down {
		return Ref{}
	}
	return OfLine(state.ID, state.Audit[state.Named-1])
}

// DescriptionOf refers to its present description.
func DescriptionOf(state *rules.State) Ref {
	switch {
	case state.Described != 0:
		return OfLine(state.ID, state.Audit[state.Described-1])
	case state.Plan.Description != "":
		return First(state, Description)
	}
	return Ref{}
}

// Store is safe for concurrent use.
type Store struct {
	players *account.Directory
	// words has TOURNAMENT.KEY, and answers TOURNAMENT.PLAYER.KEY.
	words, answers vault.Bucket
	cache          *cache.Cache[Ref, string]
}

// NewStore reads nothing yet. Have the directory call Forget.
func NewStore(conn *bus.Conn, players *account.Directory) *Store {
	return &Store{
		players: players, words: vault.NewBucket(conn, "tournament-words"), answers: vault.NewBucket(conn, "tournament-answer"),
		cache: cache.New[Ref, string](cache.Options{Size: maxCached}),
	}
}

// Forget drops what is in memory, as an author may have been erased.
func (s *Store) Forget(string) { s.cache.InvalidateAll() }

// Stage has a text stored before its command.
func (s *Store) Stage(ctx context.Context, stage *vault.Stage, ref Ref, text string) error {
	return s.stage(ctx, stage, s.words, ref, text)
}

// Load gives a text, or "" if it was erased.
func (s *Store) Load(ctx context.Context, ref Ref) (string, error) {
	if ref.Key == "" {
		return "", nil
	}
	return s.cache.Get(ctx, ref, func(ctx context.Context, ref Ref) (string, error) { return s.load(ctx, s.words, ref) })
}

// Shred removes a text.
func (s *Store) Shred(ctx context.Context, ref Ref) error {
	defer s.cache.Invalidate(ref)
	return s.words.Shred(ctx, ref.Tournament+"."+ref.Key)
}

func answerRef(tournament, player, key string) Ref {
	return Ref{tournament, strings.TrimSuffix(player+"."+key, "."), player}
}

// StageAnswer has a player's answer stored under the stage's ID.
func (s *Store) StageAnswer(ctx context.Context, stage *vault.Stage, tournament, player, answer string) error {
	return s.stage(ctx, stage, s.answers, answerRef(tournament, player, stage.ID), answer)
}

// Answer gives an entrant's answer, or "" if there is none.
func (s *Store) Answer(ctx context.Context, tournament string, entrant rules.Entrant) (string, error) {
	ref := answerRef(tournament, entrant.LastPlayer(), entrant.Answer)
	return s.cache.Get(ctx, ref, func(ctx context.Context, ref Ref) (string, error) { return s.load(ctx, s.answers, ref) })
}

// ShredAnswers removes all that a player has answered in a tournament.
func (s *Store) ShredAnswers(ctx context.Context, tournament, player string) error {
	defer s.cache.InvalidateAll()
	return errors.Join(s.answers.Shred(ctx, tournament+"."+player), s.answers.ShredAll(ctx, tournament+"."+player+".*"))
}

func (s *Store) stage(ctx context.Context, stage *vault.Stage, bucket vault.Bucket, ref Ref, text string) (err error) {
	data := []byte(text)
	if ref.Author != "" {
		data, err = s.players.Seal(ctx, ref.Author, text)
	}
	if err == nil {
		stage.Add(bucket.Value(ref.Tournament+"."+ref.Key, data, 0))
	}
	return err
}

func (s *Store) load(ctx context.Context, bucket vault.Bucket, ref Ref) (string, error) {
	data, _, err := bucket.Get(ctx, ref.Tournament+"."+ref.Key)
	text := string(data)
	if err == nil && ref.Author != "" {
		text, err = s.players.Unseal(ctx, ref.Author, data)
	}
	if errors.Is(err, bus.ErrNotFound) || errors.Is(err, account.ErrErased) {
		return "", nil
	}
	return text, err
}
