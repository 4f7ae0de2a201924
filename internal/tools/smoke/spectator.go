package smoke

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"hellapagos/internal/protocol"
)

// maxViews is more versions than the short game has, so a spectator never waits for its reader.
const maxViews = 256

// spectator follows one table, with no token.
type spectator struct {
	transport string
	// question names the likely cause of a failure.
	question string
	// views is closed once failure is set.
	views   chan protocol.View
	failure error
}

func startSpectator(transport, question string, follow func(views chan<- protocol.View) error) *spectator {
	s := &spectator{transport: transport, question: question, views: make(chan protocol.View, maxViews)}
	go func() {
		s.failure = follow(s.views)
		close(s.views)
	}()
	return s
}

// await gives the first view that has reached a version.
func (s *spectator) await(ctx context.Context, version int) (protocol.View, error) {
	for {
		select {
		case <-ctx.Done():
			return protocol.View{}, s.explain(context.Cause(ctx))
		case view, open := <-s.views:
			if !open {
				return view, s.explain(s.failure)
			}
			if view.Version >= version {
				return view, nil
			}
		}
	}
}

func (s *spectator) explain(err error) error {
	if mayPass(err) {
		return fmt.Errorf("the site has no room for the %s: %w", s.transport, err)
	}
	return fmt.Errorf("the %s failed: %w. %s", s.transport, err, s.question)
}

// followSocket sends an Origin, as a page does and a program need not.
func (s *site) followSocket(ctx context.Context, game string) *spectator {
	const question = "Does each proxy pass WebSockets (in nginx, the Upgrade and Connection headers), and is --public-url this address?"
	return startSpectator("WebSocket", question, func(views chan<- protocol.View) error {
		options := &websocket.DialOptions{HTTPClient: s.client, HTTPHeader: http.Header{"Origin": {s.origin}}}
		socket, response, err := websocket.Dial(ctx, s.origin+"/v1/socket", options) //nolint:bodyclose // Dial closes it
		if err != nil && response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			return refusalOf(response)
		}
		if err != nil {
			return err
		}
		defer func() { _ = socket.CloseNow() }()
		socket.SetReadLimit(maxReplyBytes)
		err = wsjson.Write(ctx, socket, map[string]string{"type": "subscribe", "topic": "table/" + game})
		for err == nil {
			var frame struct {
				Type string
				Data json.RawMessage
			}
			if err = wsjson.Read(ctx, socket, &frame); err == nil {
				err = hear(frame.Type, frame.Data, views)
			}
		}
		return err
	})
}

func (s *site) followStream(ctx context.Context, game string) *spectator {
	return startSpectator("event stream", "Does a proxy buffer replies, or cut long ones?", func(views chan<- protocol.View) error {
		stream, err := s.open(ctx, http.MethodGet, "/v1/games/"+game+"/stream", http.Header{"Accept": {"text/event-stream"}}, nil)
		if err != nil {
			return err
		}
		defer stream.Close()
		lines, event := bufio.NewScanner(stream), ""
		lines.Buffer(nil, maxReplyBytes)
		for err == nil && lines.Scan() {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "event":
				event = value
			case "data":
				err = hear(event, []byte(value), views)
			}
		}
		if err = errors.Join(err, lines.Err()); err != nil {
			return err
		}
		return errors.New("it ended early")
	})
}

func hear(event string, data []byte, views chan<- protocol.View) error {
	switch event {
	case "refused":
		return fmt.Errorf("the table was refused: %.200q", data)
	case "view":
		var view protocol.View
		if err := json.Unmarshal(data, &view); err != nil {
			return err
		}
		views <- view
	}
	return nil
}
