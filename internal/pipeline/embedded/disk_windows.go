package embedded

import "golang.org/x/sys/windows"

func freeBytes(dir string) (int64, error) {
	var free uint64
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return int64(free), err
}
