package embedded

import (
	"os"

	"golang.org/x/sys/unix"
)

// spareRoom is a file without a name, so that no copy of the folder has it and a crash frees it.
type spareRoom struct{ file *os.File }

func (r *spareRoom) hold(dir string, bytes int64) {
	if r.file != nil {
		return
	}
	file, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err == nil {
		r.file = file
		_ = unix.Fallocate(int(file.Fd()), 0, 0, bytes)
	}
}

func (r *spareRoom) release() {
	if r.file != nil {
		_ = r.file.Close()
		r.file = nil
	}
}
