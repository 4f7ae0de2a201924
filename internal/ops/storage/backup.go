package storage

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/vault"
)

// A backup is a zip file: each lasting stream in the NATS server's own form, and a manifest.
const manifestName = "manifest.json"

type manifest struct {
	bus.Installation
	TakenAt time.Time                  `json:"taken_at"`
	Streams map[string]bus.Description `json:"streams"`
	// Site is empty unless the installation has run with backups on. See SiteID.
	Site string `json:"site,omitempty"`
	// TokenKeys are a data folder's. A cluster's are the operator's to keep.
	TokenKeys string `json:"token_keys,omitempty"`
}

func streamFile(name string) string { return "streams/" + name }

// Backup writes an installation to a new file, which appears only once it is whole.
func Backup(ctx context.Context, conn *bus.Conn, tokenKeys, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return BackupTo(ctx, conn, tokenKeys, place.Folder(filepath.Dir(path)), filepath.Base(path))
}

// BackupTo is a Backup to any place.
func BackupTo(ctx context.Context, conn *bus.Conn, tokenKeys string, to place.Place, name string) error {
	contents, writer := io.Pipe()
	defer contents.Close()
	go func() { writer.CloseWithError(writeBackup(ctx, conn, tokenKeys, writer)) }()
	if err := to.Put(ctx, name, contents, -1); err != nil {
		return fmt.Errorf("cannot write %s/%s: %w", to, name, err)
	}
	return nil
}

func writeBackup(ctx context.Context, conn *bus.Conn, tokenKeys string, to io.Writer) error {
	contents := manifest{Installation: conn.Installation(), TakenAt: time.Now().UTC(), Streams: map[string]bus.Description{}, TokenKeys: tokenKeys}
	cut, err := conn.CutNow(ctx)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(to)
	for _, name := range bus.LastingStreams(conn.Partitions()) {
		// The server has compressed it already.
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: streamFile(name), Method: zip.Store, Modified: contents.TakenAt})
		if err == nil {
			contents.Streams[name], err = conn.Stream(name).CopyOut(ctx, cut, entry)
		}
		if err != nil {
			return fmt.Errorf("copy the stream %s: %w", name, err)
		}
	}
	if contents.Site, err = vault.Load[string](ctx, meta(conn), siteKey); err != nil {
		return err
	}
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: manifestName, Method: zip.Deflate, Modified: contents.TakenAt})
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(entry).Encode(contents), archive.Close())
}
