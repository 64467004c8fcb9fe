package netns

import (
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// slowCable joins two new interfaces through this process, since not every kernel has netem.
func slowCable(t testing.TB, a, b string, line Line) error {
	var ends [2]*os.File
	for i, name := range []string{a, b} {
		end, err := openTap(name)
		if err != nil {
			return err
		}
		t.Cleanup(func() { _ = end.Close() })
		ends[i] = end
	}
	go carry(ends[0], ends[1], line)
	go carry(ends[1], ends[0], line)
	return nil
}

func openTap(name string) (*os.File, error) {
	request, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	request.SetUint16(unix.IFF_TAP | unix.IFF_NO_PI)
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func carry(from, to *os.File, line Line) {
	type frame struct {
		data []byte
		due  time.Time
	}
	flying := make(chan frame, 4096)
	defer close(flying)
	go func() {
		for f := range flying {
			time.Sleep(time.Until(f.due))
			_, _ = to.Write(f.data) // it fails while the interface is down
		}
	}()
	for {
		data := make([]byte, 1600)
		n, err := from.Read(data)
		if err != nil {
			return
		}
		if !isUDP(data) || rand.Float64() >= line.Loss {
			flying <- frame{data[:n], time.Now().Add(line.Delay)}
		}
	}
}

// isUDP reads an Ethernet frame's type, and its IPv4 header's protocol.
func isUDP(frame []byte) bool {
	return frame[12] == 8 && frame[13] == 0 && frame[23] == unix.IPPROTO_UDP
}
