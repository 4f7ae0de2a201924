package apptest

import (
	"os"
	"syscall"
)

func peakMemory(ended *os.ProcessState) int64 {
	usage, _ := ended.SysUsage().(*syscall.Rusage)
	return usage.Maxrss << 10
}
