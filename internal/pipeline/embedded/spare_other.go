//go:build !linux

package embedded

// spareRoom holds nothing here: it needs Linux's files without a name.
type spareRoom struct{}

func (*spareRoom) hold(string, int64) {}
func (*spareRoom) release()           {}
