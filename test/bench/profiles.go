//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

func (b *bench) profilesOf(server string) string {
	if b.profiles == "" {
		return ""
	}
	return filepath.Join(b.profiles, b.scenario+"-"+server)
}

// profile takes CPU profiles until stop, which adds one of the heap. They are short, so that they
// leave set-up out, and go tool pprof merges them.
func (s *service) profile(ctx context.Context, load string) (stop func()) {
	if s.profiles == "" {
		return func() {}
	}
	take := func(path, suffix string) {
		if err := download(ctx, "http://"+s.ops+"/debug/pprof/"+path, s.profiles+"-"+load+suffix); err != nil {
			fmt.Fprintln(os.Stderr, "no profile:", err)
		}
	}
	wanted, enough := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for wanted.Err() == nil {
			take("profile?seconds=2", fmt.Sprintf("-%d.cpu", time.Now().Unix()))
		}
	}()
	return func() {
		enough()
		take("heap", ".heap")
		<-done
	}
}

func download(ctx context.Context, url, file string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o750)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}
