//go:build system

package deploy_test

import (
	"bytes"
	"crypto/rand"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/protocol"
)

// player is a client of the public API. As the page does, it sends a request again when the outcome is unknown.
type player struct {
	ID, Name, Token string
	gateway         func() string
}

func at(address string) func() string { return func() string { return address } }

func signUp(gateway func() string, name string) (*player, error) {
	p := &player{gateway: gateway}
	return p, p.call(http.MethodPost, "/v1/players", map[string]string{"name": name}, p)
}

// call decodes the reply into a value, or keeps it whole in a *[]byte.
func (p *player) call(method, path string, body, reply any) error {
	key, deadline := rand.Text(), time.Now().Add(patience)
	for {
		status, data, err := p.try(method, path, key, body)
		if err == nil && status < http.StatusMultipleChoices {
			if raw, ok := reply.(*[]byte); ok {
				*raw = data
				return nil
			}
			return json.Unmarshal(data, reply)
		}
		again := err != nil || status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests
		if !again || time.Now().After(deadline) {
			return fmt.Errorf("%s %s: %d %s (%w)", method, path, status, data, err)
		}
		time.Sleep(2 * poll)
	}
}

func (p *player) try(method, path, key string, body any) (int, []byte, error) {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, "http://"+p.gateway()+path, bytes.NewReader(data))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	if p.Token != "" {
		request.Header.Set("Authorization", "Bearer "+p.Token)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	return response.StatusCode, data, err
}

// table is a game whose people are all played by one goroutine.
type table struct {
	id      string
	players []*player
	// versions holds what each accepted command was answered with.
	versions []int
	moves    int
}

// openTable seats the players, fills the table up to three with bots, and starts the game.
func openTable(settings protocol.Settings, players ...*player) (*table, error) {
	var created struct{ ID string }
	err := players[0].call(http.MethodPost, "/v1/games", settings, &created)
	g := &table{id: created.ID, players: players}
	for i := 1; err == nil && i < max(3, len(players)); i++ {
		if i < len(players) {
			err = g.send(players[i], protocol.Command{Type: protocol.Join})
		} else {
			err = g.send(players[0], protocol.Command{Type: protocol.AddBot})
		}
	}
	if err == nil {
		err = g.send(players[0], protocol.Command{Type: protocol.Start})
	}
	return g, err
}

func (g *table) path(rest string) string { return "/v1/games/" + g.id + rest }

func (g *table) send(p *player, command protocol.Command) error {
	command.ID = rand.Text()
	var reply struct{ Version int }
	err := p.call(http.MethodPost, g.path("/commands"), command, &reply)
	g.versions = append(g.versions, reply.Version)
	return err
}

// view is at least as new as the last answer.
func (g *table) view(p *player) (view protocol.View, err error) {
	err = p.call(http.MethodGet, g.path(fmt.Sprint("?min_version=", g.versions[len(g.versions)-1])), nil, &view)
	return view, err
}

// play makes each person's moves until the game is over, and calls moved after each.
func (g *table) play(moved func()) (protocol.View, error) {
	for turn, deadline := 0, time.Now().Add(2*patience); time.Now().Before(deadline); turn++ {
		p := g.players[turn%len(g.players)]
		view, err := g.view(p)
		if err != nil || view.Phase == protocol.PhaseOver {
			return view, err
		}
		move, ok := bot.Move(view, protocol.Normal, uint64(turn))
		if !ok || view.You.Move != nil {
			time.Sleep(poll)
			continue
		}
		if err := g.send(p, move); err != nil {
			return view, err
		}
		g.moves++
		moved()
	}
	return protocol.View{}, fmt.Errorf("game %s does not end", g.id)
}

func threePlayers(t *testing.T, gateway func() string) []*player {
	var players []*player
	for _, name := range []string{"Shahrzad", "Bartholomew", "Wilhelmina"} {
		p, err := signUp(gateway, name)
		require.NoError(t, err)
		players = append(players, p)
	}
	return players
}

func playOneGame(t *testing.T, gateway string) {
	g, err := openTable(protocol.Settings{}, threePlayers(t, at(gateway))...)
	require.NoError(t, err)
	view, err := g.play(func() {})
	require.NoError(t, err)
	require.NotNil(t, view.Ending)
}

// tournament is played by six bots.
type tournament struct {
	owner *player
	path  string
}

func openTournament(t *testing.T, gateway func() string, plan string) tournament {
	owner, err := signUp(gateway, "Organiser")
	require.NoError(t, err)
	var created struct{ ID string }
	post := func(path, body string) {
		require.NoError(t, owner.call(http.MethodPost, path, json.RawMessage(body), &created))
	}
	post("/v1/tournaments", plan)
	path := "/v1/tournaments/" + created.ID
	post(path+"/commands", `{"id": "a", "type": "add_bots", "count": 6}`)
	post(path+"/commands", `{"id": "b", "type": "start"}`)
	return tournament{owner, path}
}

func (c tournament) status(t *testing.T) string {
	var overview struct{ Status string }
	require.NoError(t, c.owner.call(http.MethodGet, c.path, nil, &overview))
	return overview.Status
}

// checkEnd waits for the end, and finds that each entrant played every round once.
func (c tournament) checkEnd(t *testing.T, rounds int, limit time.Duration) {
	within(t, limit, func() error {
		if status := c.status(t); status != "over" {
			return fmt.Errorf("the tournament is %s", status)
		}
		return nil
	})
	var standings []byte
	require.NoError(t, c.owner.call(http.MethodGet, c.path+"/standings.csv", nil, &standings))
	rows, err := csv.NewReader(bytes.NewReader(standings)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 1+6)
	for _, row := range rows[1:] {
		require.Equal(t, fmt.Sprint(rounds), row[3], "the games of %s", row[1])
	}
}

// startTournament opens a quick one, and gives its checkEnd.
func startTournament(t *testing.T, gateway func() string, rounds int) (check func()) {
	const plan = `{"name": "Cup", "table_size": 3, "break_seconds": 3, "stages": [{"format": "swiss", "rounds": %d}]}`
	cup := openTournament(t, gateway, fmt.Sprintf(plan, rounds))
	return func() { cup.checkEnd(t, rounds, patience) }
}
