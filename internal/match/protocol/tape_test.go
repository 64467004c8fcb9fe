package protocol

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/lockstep/lockstep"
)

func tempDisk(t *testing.T) Disk {
	file, err := os.Create(filepath.Join(t.TempDir(), "disk"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestALogOnDiskReadsAsOneInMemory(t *testing.T) {
	const players, ticks = 16, 3000
	random, disk := rand.NewChaCha8([32]byte{}), tempDisk(t)
	plain, spilled := NewLog(players, 0), NewLog(players, 0)
	frame := lockstep.Frame[[]byte]{Inputs: make([][]byte, players)}
	for tick := range ticks {
		for slot := range frame.Inputs {
			frame.Inputs[slot] = make([]byte, random.Uint64()%8)
			if tick%500 == 100 { // a frame that is larger than one read
				frame.Inputs[slot] = make([]byte, MaxInputSize)
			}
			_, _ = random.Read(frame.Inputs[slot])
		}
		plain.Add(&frame)
		spilled.Add(&frame)
		if err := spilled.Spill(disk); err != nil || len(spilled.data.tail) > 2*keptSize {
			t.Fatalf("%d bytes are in memory: %v", len(spilled.data.tail), err)
		}
	}
	want, got := NewRow(players, 0), NewRow(players, 0)
	var sought Cursor
	for want.Tick < ticks {
		size := []int{0, DownRoom, 3 * readSize, MaxLogSize}[want.Tick%4]
		wantFrames, wantTo := plain.After(want.Cursor, size)
		if frames, to := spilled.After(got.Cursor, size); !bytes.Equal(frames, wantFrames) || to != wantTo {
			t.Fatalf("%d bytes after tick %d differ", size, want.Tick)
		}
		plain.Advance(&want)
		spilled.Advance(&got)
		spilled.Seek(&sought, got.Tick/2*2)
		if !reflect.DeepEqual(got, want) || got.Tick%2 == 0 && sought != want.Cursor {
			t.Fatalf("tick %d differs", want.Tick)
		}
	}
}

func TestChecksumsOnDiskAreSentABlockAtATime(t *testing.T) {
	const count = 3*blockSize/sumSize + 5
	var log SumLog
	var want Sums
	disk := tempDisk(t)
	for i := range uint64(count + 100) {
		sum := i * 0x9e3779b97f4a7c15 * (i / 40000 % 2) // some blocks compress, and some do not
		want = want.Append(sum)
		log.Add(sum)
		if err := log.Spill(disk); err != nil || cap(log.data.tail) > 4*keptSize {
			t.Fatalf("%d bytes are in memory: %v", cap(log.data.tail), err)
		}
	}
	for _, compress := range []bool{false, true} {
		out := Transfers{Chunks: compress}
		out.AddSums(1, &log, count)
		var in Assembly
		var whole []byte
		for o := &out.queue[0]; whole == nil; {
			if o.Offset == o.blockEnd {
				o.beginBlock(compress)
			}
			log.At(0) // as another member's check would
			var err error
			if whole, _, err = in.Add(new(o.take(pieceSize))); err != nil || len(o.Data) > blockSize {
				t.Fatalf("%d bytes are held: %v", len(o.Data), err)
			}
		}
		if !bytes.Equal(whole, want.First(count)) {
			t.Errorf("they differ, with compression %v", compress)
		}
	}
}
