// Command bot plays one game of Hellapagos through the public API, with the standard library alone.
// It joins the table that -game names, or else makes one with three of the server's bots.
package main

import (
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
)

// view has the few fields that this bot reads.
type view struct {
	Version, Step, Round int
	Phase, Ending        string
	Standing             []int
	Seats                []struct {
		Status      string
		Water, Food int
		Moved       bool
	}
	You *struct {
		Seat  int
		Legal *struct{ Leave int }
	}
}

type object = map[string]any

// decide is the whole strategy: build unless a supply has run out, vote no, and leave behind those who built least.
func decide(v view) object {
	move := object{"type": v.Phase, "step": v.Step}
	switch me := v.Seats[v.You.Seat]; {
	case v.Phase == "board":
		others := slices.DeleteFunc(v.Standing, func(seat int) bool { return seat == v.You.Seat })
		move["leave"] = others[len(others)-v.You.Legal.Leave:]
	case v.Phase == "vote":
		move["expel"] = nil
	case me.Water == 0:
		move["actions"] = []string{"water"}
	case me.Food == 0:
		move["actions"] = []string{"food"}
	default:
		move["actions"] = []string{"build"}
	}
	return move
}

func main() {
	server := flag.String("server", "http://127.0.0.1:8080", "the server's address")
	game := flag.String("game", "", "the ID of a table to join")
	name := flag.String("name", "Example bot", "the name to play under")
	flag.Parse()
	if err := run(*server, *game, *name, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(server, game, name string, out io.Writer) error {
	c := &client{server: server, game: game}
	if err := c.sitDown(name); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(out, "playing at %s/g/%s\n", server, c.game)
	for v := (view{}); ; {
		var err error
		if v, err = c.viewAfter(v.Version); err != nil {
			return err
		}
		if v.You == nil {
			return errors.New("the host removed me from the table")
		}
		if v.Phase == "over" {
			_, err = fmt.Fprintf(out, "%s in round %d, and I am %s\n", v.Ending, v.Round, v.Seats[v.You.Seat].Status)
			return err
		}
		if v.You.Legal == nil || v.Seats[v.You.Seat].Moved {
			continue
		}
		// A phase may close while a move is on its way. The next view says what is wanted then.
		if err := c.send(decide(v)); err != nil && !refused(err, "stale_step") {
			return err
		}
	}
}

func (c *client) sitDown(name string) error {
	var player, table struct{ ID, Token string }
	if err := c.call("/v1/players", object{"name": name, "bot": true}, &player); err != nil {
		return err
	}
	c.token = player.Token
	if c.game != "" {
		return c.send(object{"type": "join", "entropy": rand.Text()})
	}
	if err := c.call("/v1/games", object{"bots": []string{"easy", "normal", "hard"}}, &table); err != nil {
		return err
	}
	c.game = table.ID
	return c.send(object{"type": "start"})
}
