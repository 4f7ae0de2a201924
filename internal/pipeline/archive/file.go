package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"hellapagos/internal/pipeline/bus"
)

const (
	fileEnding = ".hlog"
	sumBytes   = 8
)

// Folder holds the files of one partition.
func Folder(partition int) string { return fmt.Sprintf("%02d", partition) }

// Name is a log's file in the archive. It has the file's checksum, so one name never stands for two
// histories, as it would when a restored tournament plays a game again.
func Name(log bus.Archived) string {
	return fmt.Sprintf("%s/%s-%s-%s%s", Folder(log.Partition), log.Key.Kind, log.Key.ID, log.Sum, fileEnding)
}

// IsName is false for what a crash has left of a file, and for anything else that is no log.
func IsName(name string) bool { return strings.HasSuffix(name, fileEnding) }

// IsWhole says that a file has the checksum that is in its name.
func IsWhole(name string, file []byte) bool {
	return strings.HasSuffix(name, "-"+sumOf(file)+fileEnding)
}

func sumOf(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:sumBytes])
}
