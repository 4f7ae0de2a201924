//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/protocol"
)

const (
	seatsPerTable = 6
	// setUpAtOnce is how many tables or streams are being opened at a time.
	setUpAtOnce = 32
)

// settings make a game of ten rounds and about 120 moves, as the peers play, in which no clock runs out.
var settings = protocol.Settings{
	Preset:  protocol.PresetLong,
	Options: protocol.Options{Life: new(4), Water: new(9), Food: new(9), BoatWood: new(40), MaxRounds: new(10)},
	Timers:  protocol.Timers{Choose: new(600), Vote: new(600), Board: new(600)},
}

// site is a gateway's HTTP API.
type site struct {
	url    string
	client *http.Client
	// tokens are those of the players signed up so far. Each wave of tables seats the same ones.
	tokens []string
}

func newSite(url string) *site {
	return &site{url: url, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: setUpAtOnce}}}
}

func (s *site) call(ctx context.Context, method, path, token string, body, answer any) error {
	data, _ := json.Marshal(body)
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	switch data, err = io.ReadAll(reply.Body); {
	case reply.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s: %s", method, path, data)
	case err != nil || answer == nil:
		return err
	default:
		return json.Unmarshal(data, answer)
	}
}

// inParallel calls work for 0 to count-1, a few at a time, until one fails.
func inParallel(count int, work func(i int) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(setUpAtOnce)
	for i := 0; i < count && failed.Err() == nil; i++ {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}

// signUp makes sure that there are so many players.
func (s *site) signUp(ctx context.Context, players int) error {
	known := len(s.tokens)
	s.tokens = append(s.tokens, make([]string, max(players-known, 0))...)
	return inParallel(players-known, func(i int) error {
		var player struct{ Token string }
		name := fmt.Sprintf("castaway-number-%d", (known+i)%seatsPerTable)
		err := s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": name}, &player)
		s.tokens[known+i] = player.Token
		return err
	})
}

// startGame has the first player host a table, the others join, and the game start.
func (s *site) startGame(ctx context.Context, tokens []string) (string, error) {
	var game struct{ ID string }
	err := s.call(ctx, http.MethodPost, "/v1/games", tokens[0], settings, &game)
	send := func(token string, command protocol.CommandType) {
		if err == nil {
			err = s.call(ctx, http.MethodPost, "/v1/games/"+game.ID+"/commands", token, protocol.Command{Type: command}, nil)
		}
	}
	for _, token := range tokens[1:] {
		send(token, protocol.Join)
	}
	send(tokens[0], protocol.Start)
	return game.ID, err
}
