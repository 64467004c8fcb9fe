package netplay_test

import (
	"bytes"
	"testing"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/netplay"
)

// countingDisk counts its reads.
type countingDisk struct {
	data  []byte
	reads int
}

func (d *countingDisk) WriteAt(data []byte, _ int64) (int, error) {
	d.data = append(d.data, data...)
	return len(data), nil
}

func (d *countingDisk) ReadAt(into []byte, offset int64) (int, error) {
	d.reads++
	return bytes.NewReader(d.data).ReadAt(into, offset)
}

func TestAMatchOnDiskServesNewcomersReconnectsAndDesyncFiles(t *testing.T) {
	const long, fault = 4500, 5200
	var frames, sums countingDisk
	var record bytes.Buffer
	m := onServer(t, withPolicy(3, netplay.Policy{Quorum: 2, Ticks: 5500}), host.Config{FrameDisk: &frames, SumDisk: &sums, Record: &record})
	a, first := m.join(plainLedger, near), m.join(plainLedger, near)
	a.input = func(int) order { return order{Cargo: bytes.Repeat([]byte{byte(m.random.Uint32())}, 10)} }
	for tick := int64(500); tick <= long; tick += 500 {
		m.untilTick(tick)
	}
	if len(frames.data) == 0 || len(sums.data) == 0 || frames.reads+sums.reads > 0 {
		t.Fatalf("steady play wrote %d and %d bytes, and read %d times", len(frames.data), len(sums.data), frames.reads+sums.reads)
	}

	first.paused = true // its process has died
	back := m.join(plainLedger, far, with(func(c *netplay.Config) { c.Token = eventsOf[netplay.Admitted](first)[0].Token }))
	odd := m.join(faultAt(plainLedger, fault), near)
	m.finish(plainLedger, a, back)
	failsWith(t, odd.err, netplay.ErrDesync, "tick 5200")
	if _, err := m.server.Close("over"); err != nil || m.server.Status().DiskErr != nil {
		t.Fatal(err, m.server.Status())
	}
	for want, file := range map[int64][]byte{fault: eventsOf[netplay.DesyncFile](a)[0].Data, 5500: record.Bytes()} {
		if v := verified(t, plainLedger, file); v.Tick != want {
			t.Errorf("a file that should end at tick %d ends at %d", want, v.Tick)
		}
	}
}
