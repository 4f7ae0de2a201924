package smoke

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	retryPause    = 250 * time.Millisecond
	maxReplyBytes = 1 << 20
)

// site is a client of the public API.
type site struct {
	origin string
	client *http.Client
}

func siteAt(address string) (*site, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") || strings.Trim(parsed.Path, "/") != "" {
		return nil, fmt.Errorf("%q is no site's address, such as https://play.example", address)
	}
	// A redirect would turn a POST into a GET, and hide the cause.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &site{parsed.Scheme + "://" + parsed.Host, &http.Client{CheckRedirect: stay}}, nil
}

// statusError is an answer other than a success.
type statusError struct {
	status int
	text   string
}

func (e *statusError) Error() string { return e.text }

// mayPass says that the API's own rule is to send the request again.
func mayPass(err error) bool {
	refused, ok := errors.AsType[*statusError](err)
	return ok && (refused.status == http.StatusServiceUnavailable || refused.status == http.StatusTooManyRequests)
}

func refusalOf(response *http.Response) error {
	var problem struct{ Detail string }
	_ = json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&problem)
	text := fmt.Sprintf("%s %s answered %s", response.Request.Method, response.Request.URL.Path, response.Status)
	if to := response.Header.Get("Location"); to != "" {
		text += fmt.Sprintf(", and points to %.200q: give the site's own address", to)
	} else if problem.Detail != "" {
		text += fmt.Sprintf(": %.200q", problem.Detail)
	}
	return &statusError{response.StatusCode, text}
}

// call is a send with a JSON reply.
func (s *site) call(ctx context.Context, token, method, path string, body, reply any) error {
	data, err := s.send(ctx, token, method, path, body)
	if err == nil && json.Unmarshal(data, reply) != nil {
		return fmt.Errorf("%s %s answered %.60q, which is not the API's JSON", method, path, data)
	}
	return err
}

// send tries again for as long as the site asks it to.
func (s *site) send(ctx context.Context, token, method, path string, body any) ([]byte, error) {
	var data []byte
	header := http.Header{"Idempotency-Key": {rand.Text()}}
	if body != nil {
		data, _ = json.Marshal(body)
		header.Set("Content-Type", "application/json")
	}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	for {
		reply, err := s.open(ctx, method, path, header, data)
		if err == nil {
			defer reply.Close()
			return io.ReadAll(io.LimitReader(reply, maxReplyBytes))
		}
		if !mayPass(err) || !pause(ctx) {
			return nil, err
		}
	}
}

// open gives the body of a successful reply.
func (s *site) open(ctx context.Context, method, path string, header http.Header, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.origin+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, refusalOf(response)
	}
	return response.Body, nil
}

// pause is false if ctx has ended.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(retryPause):
		return true
	}
}
