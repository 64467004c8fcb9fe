package protocol

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/netplay/transport"
)

type queuedConn struct {
	transport.Conn
	queued int
}

func (c queuedConn) Buffered() int { return c.queued }

// receiver is the other end of a Transfers.
type receiver struct {
	assembly Assembly
	bytes    int64
	wholes   [][]byte
}

func (r *receiver) pump(t *testing.T, from *Transfers) {
	t.Helper()
	from.Pump(queuedConn{}, func(m Message) {
		decoded, err := new(Codec).Decode(new(Codec).Encode(m))
		if err != nil {
			t.Fatal(err)
		}
		piece := decoded.(*Piece)
		whole, complete, err := r.assembly.Add(piece)
		if err != nil || piece.Chunk != from.Chunks {
			t.Fatalf("a piece at %d, with Chunk %t: %v", piece.Offset, piece.Chunk, err)
		}
		r.bytes += int64(len(piece.Data))
		if complete {
			r.wholes = append(r.wholes, whole)
		}
	}, 0)
	from.Flow.Received(r.bytes, 0)
}

func (r *receiver) pumpAll(t *testing.T, from *Transfers) {
	t.Helper()
	for round := 0; from.Len() > 0; round++ {
		if r.pump(t, from); round > 1000 {
			t.Fatal("the transfer is stuck")
		}
	}
}

// halfNoise compresses to about half.
func halfNoise(r *rand.Rand, size int) []byte {
	data := noise(r, size)
	for i := range data {
		data[i] &= 15
	}
	return data
}

func TestTransfersArriveWholeAndInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	sent := [][]byte{slices.Concat(halfNoise(r, blockSize), noise(r, blockSize), make([]byte, blockSize+1))}
	for _, size := range []int{0, 1, 40, pieceSize, pieceSize + 1, blockSize - 1, blockSize, blockSize + 1} {
		sent = append(sent, make([]byte, size), noise(r, size), halfNoise(r, size))
	}
	plain := int64(len(slices.Concat(sent...)))
	for _, from := range []Transfers{{}, {Chunks: true}, {Chunks: true, Local: true}} {
		for id, data := range sent {
			from.Add(Snapshot, id, data)
		}
		var to receiver
		to.pumpAll(t, &from)
		compressed := from.Chunks && !from.Local
		if !slices.EqualFunc(to.wholes, sent, bytes.Equal) || compressed && to.bytes > plain*6/10 || !compressed && to.bytes != plain {
			t.Errorf("chunks %t, local %t: %d bytes took %d, or arrived changed", from.Chunks, from.Local, plain, to.bytes)
		}
	}
}

func TestChecksumsAreSentABlockAtATime(t *testing.T) {
	sums := Sums(halfNoise(rand.New(rand.NewPCG(1, 0)), 2*blockSize+3*sumSize))
	for _, from := range []Transfers{{}, {Chunks: true}} {
		var to receiver
		from.AddSums(1, sums, sums.Len()-1)
		if to.pumpAll(t, &from); len(to.wholes) != 1 || !bytes.Equal(to.wholes[0], sums[:len(sums)-sumSize]) {
			t.Errorf("chunks %t: the checksums arrived changed", from.Chunks)
		}
	}
}

func TestATransferMayBeCancelledWithinABlock(t *testing.T) {
	from, to := Transfers{Chunks: true}, receiver{}
	from.Add(Snapshot, 1, halfNoise(rand.New(rand.NewPCG(1, 0)), blockSize))
	from.Add(Capture, 2, make([]byte, 500))
	to.pump(t, &from)
	from.Cancel(Snapshot)
	if to.pumpAll(t, &from); len(to.wholes) != 1 || len(to.wholes[0]) != 500 {
		t.Errorf("%d transfers arrived", len(to.wholes))
	}
}

func TestOnePumpDoesBoundedWork(t *testing.T) {
	from, to := Transfers{Chunks: true}, receiver{}
	from.Add(Snapshot, 1, make([]byte, 3*pumpSize))
	to.pump(t, &from)
	if received, size := to.assembly.Progress(Snapshot); received == 0 || received > pumpSize || size != 3*pumpSize {
		t.Errorf("%d of %d bytes arrived", received, size)
	}
	if from.Room(queuedConn{queued: MaxWindow}) != 0 || new(Transfers).Room(queuedConn{queued: Backlog}) != 0 {
		t.Error("a full connection has room")
	}
}

// sevens is a zstd frame: one segment of 200 bytes, in one block that repeats the byte 7.
const sevens = "28b52ffd 20 c8 430600 07"

func compressedPiece(size int, block []byte) *Piece {
	return &Piece{Size: size, Data: block, Chunk: true, Compressed: true}
}

func TestACompressedBlockIsAZstdFrame(t *testing.T) {
	if whole, _, err := new(Assembly).Add(compressedPiece(200, unhex(sevens))); err != nil || !bytes.Equal(whole, bytes.Repeat([]byte{7}, 200)) {
		t.Errorf("it reads as %x, %v", whole, err)
	}
}

func TestABlockMustHoldJustItsSize(t *testing.T) {
	// Frames that state no size, with a window of 128 KiB or 1 GiB, and blocks of 128 KiB.
	endless := unhex("28b52ffd 00 38" + strings.Repeat("020010 07", 2000) + "030010 07")
	wide := unhex("28b52ffd 00 a0 020010 07 030010 07")
	for name, piece := range map[string]*Piece{
		"too short": compressedPiece(201, unhex(sevens)), "too long": compressedPiece(199, unhex(sevens)),
		"twice": compressedPiece(200, unhex(sevens+sevens)), "cut short": compressedPiece(200, unhex(sevens)[:9]),
		"no zstd": compressedPiece(200, []byte("plain")), "250 MiB": compressedPiece(MaxLogSize, endless),
		"a wide window": compressedPiece(blockSize, wide), "a claim of 4 GiB": compressedPiece(200, unhex("28b52ffd a0 ffffffff 430600 07")),
	} {
		var err error
		var complete bool
		size := allocated(func() { _, complete, err = new(Assembly).Add(piece) })
		if complete || !errors.Is(err, ErrMalformed) || size > 32*blockSize {
			t.Errorf("%s: complete %t, %v, with %d bytes allocated", name, complete, err, size)
		}
	}
}

func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestBrokenChunksAreRefused(t *testing.T) {
	const opening = "92 01 01 c801 00 01 00 01 28b5"
	for name, messages := range map[string][]string{
		"empty":                  {"92 01 01 05 00 00 00 00"},
		"past the end":           {"92 01 01 01 00 00 00 00 0707"},
		"nothing, compressed":    {"92 01 01 00 00 01 00 00"},
		"too large":              {"92 01 01 808004 00 00 00 00" + zeros(pieceSize+1)},
		"a gap in a block":       {opening, "92 01 01 c801 00 01 03 01 2f"},
		"another id":             {opening, "92 01 02 c801 00 01 02 01 2f"},
		"plain within a block":   {opening, "92 01 01 c801 00 00 02 00 2f"},
		"plain, and yet goes on": {"92 01 01 c801 00 00 00 01 2f"},
	} {
		var a Assembly
		for i, message := range messages {
			m, err := new(Codec).Decode(unhex(message))
			if err == nil {
				_, _, err = a.Add(m.(*Piece))
			}
			if errors.Is(err, ErrMalformed) != (i == len(messages)-1) {
				t.Errorf("%s: message %d gives %v", name, i, err)
			}
		}
	}
}

func FuzzChunks(f *testing.F) {
	f.Add(unhex("01 01 c801 00 01 00 01 28b52f"), unhex("01 01 c801 00 01 03 00 fd20c843060007"))
	f.Add(unhex("01 01 ca01 00 00 00 00 0102"), unhex("01 01 ca01 02 01 00 00"+sevens))
	f.Add(unhex("01 01 f403 00 01 00 00"+hex.EncodeToString(compressor().EncodeAll(halfNoise(rand.New(rand.NewPCG(1, 0)), 500), nil))), []byte{})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var a Assembly
		for _, data := range [][]byte{first, second} {
			m, err := new(Codec).Decode(append([]byte{byte(kindChunk)}, data...))
			if err != nil {
				return
			}
			piece := m.(*Piece)
			whole, complete, err := a.Add(piece)
			if err != nil {
				return
			}
			if received, size := a.Progress(piece.Content); complete && len(whole) != piece.Size || received > min(size, 2*blockSize) {
				t.Fatalf("of %d bytes, %d are whole and %d are held", piece.Size, len(whole), received)
			}
		}
	})
}
