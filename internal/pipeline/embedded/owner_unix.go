//go:build unix

package embedded

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// serviceUser is the one that the systemd unit names.
const serviceUser = "hellapagos"

type owner struct{ uid, gid int }

func ownerIn(info fs.FileInfo) owner {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return owner{int(stat.Uid), int(stat.Gid)}
}

// ownerOf gives root for a path that does not exist.
func ownerOf(path string) owner {
	if info, err := os.Stat(path); err == nil {
		return ownerIn(info)
	}
	return owner{}
}

// returnToOwner gives what root has made in a data folder to the folder's owner, who could not open it otherwise.
func returnToOwner(dir string) error {
	to := ownerOf(dir)
	if os.Geteuid() != 0 || to.uid == 0 {
		return nil
	}
	// A Root follows no link out of the folder.
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return fs.WalkDir(folder.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = folder.Lstat(path)
		}
		if err == nil && ownerIn(info).uid == 0 {
			err = folder.Lchown(path, to.uid, to.gid)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// GiveToService finds an owner for a data folder that root has restored, and that is root's own. That is
// the first other user among the owner of the folder above, the service's user, and the backup's owner.
func GiveToService(dir, backup string) error {
	if os.Geteuid() != 0 || ownerOf(dir).uid != 0 {
		return nil
	}
	var service owner
	if found, err := user.Lookup(serviceUser); err == nil {
		service.uid, _ = strconv.Atoi(found.Uid)
		service.gid, _ = strconv.Atoi(found.Gid)
	}
	for _, to := range []owner{ownerOf(filepath.Join(dir, "..")), service, ownerOf(backup)} {
		if to.uid != 0 {
			return os.Chown(dir, to.uid, to.gid)
		}
	}
	return nil
}
