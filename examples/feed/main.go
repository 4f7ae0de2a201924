// Command feed makes a tournament of bots, and prints its events until it ends. It uses the standard library alone.
// HELLAPAGOS_KEY holds a key with the scope organise, from the account page.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

const pollInterval = time.Second

type object = map[string]any

// event has the few fields that this program reads.
type event struct {
	ID, Type string
	Data     struct {
		Round, Table int
		Champion     struct{ Name string }
	}
}

type site struct{ url, key string }

func main() {
	server := flag.String("server", "http://127.0.0.1:8080", "the site's address")
	flag.Parse()
	if err := run(site{*server, os.Getenv("HELLAPAGOS_KEY")}, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(s site, out io.Writer) error {
	var created struct{ ID string }
	plan := object{"name": "Example cup", "stages": []object{{"format": "swiss", "rounds": 2}}}
	if err := s.call("/v1/tournaments", plan, &created); err != nil {
		return err
	}
	path := "/v1/tournaments/" + created.ID
	fmt.Fprintf(out, "Watch it at %s/t/%s\n", s.url, created.ID)
	for _, command := range []object{{"type": "add_bots", "count": 10}, {"type": "start"}} {
		if err := s.call(path+"/commands", command, &struct{}{}); err != nil {
			return err
		}
	}
	return s.follow(path, out)
}

// follow needs to remember only the last event's ID. A program that stores that can go on after a restart.
func (s site) follow(path string, out io.Writer) error {
	for after := "0"; ; {
		var page struct{ Events []event }
		if err := s.call(path+"/events?after="+after, nil, &page); err != nil {
			return err
		}
		for _, e := range page.Events {
			fmt.Fprintln(out, e)
			if e.Type == "finished" || e.Type == "cancelled" {
				return nil
			}
			after = e.ID
		}
		if len(page.Events) == 0 {
			time.Sleep(pollInterval)
		}
	}
}

func (e event) String() string {
	switch line := e.ID + " " + e.Type; {
	case e.Data.Table != 0:
		return fmt.Sprintf("%s: round %d, table %d", line, e.Data.Round, e.Data.Table)
	case e.Data.Round != 0:
		return fmt.Sprintf("%s: round %d", line, e.Data.Round)
	case e.Data.Champion.Name != "":
		return line + ": the champion is " + e.Data.Champion.Name
	default:
		return line
	}
}

// call posts a body, or gets if there is none.
func (s site) call(path string, body object, answer any) error {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.key)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusMultipleChoices {
		problem, _ := io.ReadAll(reply.Body)
		return fmt.Errorf("%s %s: %s", method, path, problem)
	}
	return json.NewDecoder(reply.Body).Decode(answer)
}
