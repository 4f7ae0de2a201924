package place

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Folder is a Place on this machine. Only its owner can read what is put there.
type Folder string

func (f Folder) String() string { return string(f) }

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Put implements Place. A crash may leave a part of the file, under its name with digits added.
func (f Folder) Put(_ context.Context, name string, contents io.Reader, _ int64) error {
	path := f.path(name)
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, contents); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

// makeFolder is a MkdirAll that outlasts a power cut.
func makeFolder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return err
	}
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows and some network file systems cannot sync a folder.
	return folder.Close()
}

// Open implements Place.
func (f Folder) Open(_ context.Context, name string) (File, int64, error) {
	file, err := os.Open(f.path(name))
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// List implements Place.
func (f Folder) List(_ context.Context, folder string) (names []string, _ error) {
	entries, err := os.ReadDir(f.path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Delete implements Place.
func (f Folder) Delete(_ context.Context, name string) error { return os.Remove(f.path(name)) }
