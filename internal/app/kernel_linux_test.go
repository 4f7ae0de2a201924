package app

import (
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

var scattered [][]byte

func TestHugePagesTakeBackNoMemoryThatWasReleased(t *testing.T) {
	const pieces, pieceBytes, keptOneIn = 2048, 64 << 10, 16
	scattered = make([][]byte, pieces)
	defer func() { scattered = nil }()
	for i := range scattered {
		scattered[i] = make([]byte, pieceBytes)
		scattered[i][0] = 1
	}
	for i := range scattered {
		if i%keptOneIn != 0 {
			scattered[i] = nil
		}
	}
	debug.FreeOSMemory()
	residentBytes := func() int {
		self, err := procfs.Self()
		require.NoError(t, err)
		stat, err := self.Stat()
		require.NoError(t, err)
		return stat.ResidentMemory()
	}
	start, end := heapMapping()
	require.Less(t, reflect.ValueOf(scattered[0]).Pointer()-start, end-start)
	before := residentBytes()
	useHugePages()
	assert.Less(t, residentBytes()-before, pieces*pieceBytes/4)
	runtime.KeepAlive(scattered)
}

func TestAServerStartsOverWithRelaxedTimersUnlessTheOperatorHasSetThem(t *testing.T) {
	const inChild = "SLACK_TEST_CHILD"
	if os.Getenv(inChild) != "" {
		relaxTimers()
		t.Logf("the slack is %s", timerSlack())
		return
	}
	// A child inherits the slack of the thread that starts it. This thread ends with the test.
	runtime.LockOSThread()
	for given, want := range map[time.Duration]string{usualTimerSlack: "1ms", 20 * time.Microsecond: "20µs"} {
		require.NoError(t, unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(given), 0, 0, 0))
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", t.Name())
		child.Env = append(os.Environ(), inChild+"=1")
		output, err := child.CombinedOutput()
		require.NoError(t, err, "%s", output)
		assert.Contains(t, string(output), "the slack is "+want)
	}
}
