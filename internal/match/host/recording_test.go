package host

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

func TestARecordingHoldsOnlyAgreedTicks(t *testing.T) {
	var file bytes.Buffer
	r, log, agreed := recording{to: &file}, quietLog(5), sumsOf(1, 2, 3, 4)
	r.extend(headerOfTest, new(protocol.Start), log, sumsOf())
	if r.finish() != nil || file.Len() != 0 {
		t.Fatal("it began before tick 0 was agreed")
	}
	r.extend(headerOfTest, new(protocol.Start), log, agreed.First(2))
	r.extend(headerOfTest, new(protocol.Start), log, agreed)
	if err := r.finish(); err != nil {
		t.Fatal(err)
	}
	if ticks := ticksInReplay(t, file.Bytes()); ticks != 3 {
		t.Errorf("it has %d ticks", ticks)
	}
}

type fullDisk struct{ writes int }

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 0, io.ErrShortWrite
}

func TestARecordingStopsAtItsFirstError(t *testing.T) {
	var disk fullDisk
	r := recording{to: &disk}
	r.extend(headerOfTest, new(protocol.Start), quietLog(1), sumsOf(1))
	r.extend(headerOfTest, new(protocol.Start), quietLog(1), sumsOf(1, 2))
	if err := r.finish(); !errors.Is(err, io.ErrShortWrite) || disk.writes != 1 {
		t.Errorf("%v, after %d writes", err, disk.writes)
	}
}

func headerOfTest() replay.Header { return testHeader }
