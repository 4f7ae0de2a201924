package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const attempts = 10

// client is one player at one table.
type client struct {
	server, token, game string
	// acknowledged is the version that its last command was stored as.
	acknowledged int
}

// problem is the body of every error.
type problem struct{ Code, Detail string }

func (p *problem) Error() string { return p.Code + ": " + p.Detail }

func refused(err error, code string) bool {
	p, is := errors.AsType[*problem](err)
	return is && p.Code == code
}

// send gives a command an ID, so that it has one effect however often it is sent.
func (c *client) send(command object) error {
	command["id"] = rand.Text()
	var ack struct{ Version int }
	err := c.call("/v1/games/"+c.game+"/commands", command, &ack)
	c.acknowledged = max(c.acknowledged, ack.Version)
	return err
}

// viewAfter waits for a view that is newer than a version and shows the last command.
func (c *client) viewAfter(version int) (v view, err error) {
	for wanted := max(version+1, c.acknowledged); err == nil && v.Version < wanted; {
		v = view{}
		err = c.call(fmt.Sprintf("/v1/games/%s?min_version=%d", c.game, wanted), nil, &v)
	}
	return v, err
}

// call posts a body, or gets if there is none. It tries again while the server is busy or out of reach.
func (c *client) call(path string, body object, reply any) error {
	for attempt := 1; ; attempt++ {
		err := c.once(path, body, reply)
		_, answered := errors.AsType[*problem](err)
		if err == nil || attempt == attempts || answered && !refused(err, "unavailable") && !refused(err, "rate_limited") {
			return err
		}
		time.Sleep(time.Second)
	}
}

func (c *client) once(path string, body object, reply any) error {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, c.server+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusBadRequest {
		return json.NewDecoder(response.Body).Decode(reply)
	}
	refusal := &problem{Code: "unavailable", Detail: response.Status}
	_ = json.NewDecoder(response.Body).Decode(refusal)
	return refusal
}
