package embedded

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
)

const operatorSocket = "operator.sock"

func (s *Server) admitOperators(path string) (err error) {
	_ = os.Remove(path)
	if s.operator, err = net.Listen("unix", path); err != nil {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return errors.Join(err, s.operator.Close())
	}
	go func() {
		for {
			outside, err := s.operator.Accept()
			if err != nil {
				return
			}
			inside, err := s.InProcessConn()
			if err != nil {
				_ = outside.Close()
				continue
			}
			go relay(inside, outside)
			go relay(outside, inside)
		}
	}()
	return nil
}

func relay(to, from net.Conn) {
	_, _ = io.Copy(to, from)
	_ = to.Close()
}

// DataFolder is a bus.Options.InProcess that reaches the running server that holds the folder.
type DataFolder string

// InProcessConn opens the operator's socket.
func (d DataFolder) InProcessConn() (net.Conn, error) {
	return net.Dial("unix", filepath.Join(string(d), operatorSocket))
}
