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
	"sync"
	"time"

	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/vault"
)

// A backup is a zip file: each lasting stream in the NATS server's own form, a list of the archived logs, and a manifest.
const manifestName = "manifest.json"

type manifest struct {
	bus.Installation
	TakenAt time.Time                  `json:"taken_at"`
	Streams map[string]bus.Description `json:"streams"`
	// Site is empty unless the installation has run with backups on. See SiteID.
	Site string `json:"site,omitempty"`
	// Archive is the address that the installation remembers.
	Archive string `json:"archive,omitempty"`
	// TokenKeys are a data folder's. A cluster's are the operator's to keep.
	TokenKeys string `json:"token_keys,omitempty"`
}

func streamFile(name string) string { return "streams/" + name }

// Backup writes an installation, with its archived logs, to a new file, which appears only once it is whole.
func Backup(ctx context.Context, conn *bus.Conn, files *archive.Archive, tokenKeys, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return BackupTo(ctx, conn, includeIn(files), tokenKeys, place.Folder(filepath.Dir(path)), filepath.Base(path))
}

// BackupTo writes a backup to any place, and leaves its archived logs to cover.
func BackupTo(ctx context.Context, conn *bus.Conn, cover Cover, tokenKeys string, to place.Place, name string) error {
	contents, writer := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() { writer.CloseWithError(writeBackup(ctx, conn, cover, tokenKeys, writer)) })
	defer writing.Wait()
	defer contents.Close()
	if err := to.Put(ctx, name, contents, -1); err != nil {
		return fmt.Errorf("cannot write %s/%s: %w", to, name, err)
	}
	return nil
}

func writeBackup(ctx context.Context, conn *bus.Conn, cover Cover, tokenKeys string, to io.Writer) error {
	defer conn.PauseArchiving(ctx)()
	contents := manifest{Installation: conn.Installation(), TakenAt: time.Now().UTC(), Streams: map[string]bus.Description{}, TokenKeys: tokenKeys}
	cut, err := conn.CutNow(ctx)
	if err != nil {
		return err
	}
	zipped := zip.NewWriter(to)
	for _, name := range bus.LastingStreams(conn.Partitions()) {
		// The server has compressed it already.
		entry, err := zipped.CreateHeader(&zip.FileHeader{Name: streamFile(name), Method: zip.Store, Modified: contents.TakenAt})
		if err == nil {
			contents.Streams[name], err = conn.Stream(name).CopyOut(ctx, cut, entry)
		}
		if err != nil {
			return fmt.Errorf("copy the stream %s: %w", name, err)
		}
	}
	if err := listArchived(ctx, conn, cut, cover, zipped); err != nil {
		return err
	}
	if contents.Archive, err = archive.Remembered(ctx, conn); err != nil {
		return err
	}
	if contents.Site, err = vault.Load[string](ctx, meta(conn), siteKey); err != nil {
		return err
	}
	entry, err := zipped.CreateHeader(&zip.FileHeader{Name: manifestName, Method: zip.Deflate, Modified: contents.TakenAt})
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(entry).Encode(contents), zipped.Close())
}
