package filestore

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"hellapagos/internal/pipeline/bus"
)

// NewKeepFolder names a folder, inside a data folder or a node's store, for the bytes that a repair takes out.
func NewKeepFolder(root string) string {
	return filepath.Join(root, "damaged", time.Now().UTC().Format("2006-01-02T150405.000Z"))
}

// SetAside moves the whole stream to the keep folder.
func (d Damage) SetAside(keep string) error { return move(d.dir, filepath.Join(keep, d.Stream)) }

func move(from, to string) error {
	if !exists(from) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// AcceptLoss makes a data folder's damaged streams sound, with every record that can still be read.
// The files as they were go to the keep folder. It is safe to run again if it is cut short.
func AcceptLoss(data, keep string, found []Damage) error {
	// Snapshots and commands tell of records that may be gone.
	for _, name := range namesIn(embeddedStream(data, "").dir) {
		if !bus.IsLasting(name) {
			if err := move(embeddedStream(data, name).dir, filepath.Join(keep, name)); err != nil {
				return err
			}
		}
	}
	for _, damage := range found {
		if damage.Disposable() {
			continue
		}
		if err := damage.salvage(filepath.Join(keep, damage.Stream)); err != nil {
			return err
		}
		if err := move(filepath.Join(data, marksFolder, damage.Stream), filepath.Join(keep, damage.Stream, marksFolder)); err != nil {
			return err
		}
	}
	return nil
}

func (d Damage) salvage(keep string) error {
	s := stream{d.Stream, d.dir}
	if err := errors.Join(os.MkdirAll(s.path(blocksFolder), 0o700), os.MkdirAll(filepath.Join(keep, blocksFolder), 0o700)); err != nil {
		return err
	}
	outdated := []string{indexFile}
	if d.badConfig {
		// Creating the stream again takes up the block files that are there.
		outdated = append(outdated, configFile, configSumFile)
	}
	for _, file := range outdated {
		if err := move(s.path(file), filepath.Join(keep, file)); err != nil {
			return err
		}
	}
	sizes, err := s.blockSizes()
	if err != nil {
		return err
	}
	// The newest may end torn, and is about to be the newest no more.
	for _, number := range append(d.badBlocks, newest(sizes)) {
		if err := s.keepSoundRecords(number, keep); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// This accounts for the gaps, and keeps the lost records' sequences from being used again.
	deletion := newBlock(s.name, d.lastBlock+1, nil).deletionOf(d.lastSeq + 1)
	return atomic.WriteFile(s.path(blockFile(d.lastBlock+1)), bytes.NewReader(deletion))
}

func (s stream) keepSoundRecords(number int, keep string) error {
	content, err := os.ReadFile(s.path(blockFile(number)))
	if err != nil {
		return err
	}
	var sound bytes.Buffer
	if badAt, _ := newBlock(s.name, number, content).read(func(r record) { sound.Write(r.raw) }); badAt < 0 {
		return nil
	}
	if err := atomic.WriteFile(filepath.Join(keep, blockFile(number)), bytes.NewReader(content)); err != nil {
		return err
	}
	return atomic.WriteFile(s.path(blockFile(number)), &sound)
}
