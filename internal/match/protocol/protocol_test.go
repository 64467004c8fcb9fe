package protocol

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/replay"
)

var samplePolicy = Policy{Rollback: 12, Quorum: 2, Deadline: time.Millisecond, Ticks: 600, Recover: true}

// Builds in the field send these bytes. A change to any of them needs a new Version.
var pinned = []struct {
	message Message
	hex     string
}{
	{&Hello{
		Protocol: 1, Terms: Terms{Game: "g", Version: "2", TickRate: 60, Players: 3, Level: [32]byte{9}, Assets: "a", Layout: 4, SelfTest: 5},
		Build: replay.Build{Go: "G", OS: "O", Arch: "A", Features: "F", Flags: "f", Revision: "R", Lockstep: "L"}, Fuses: true,
		Seats: 2, Records: true, Token: Token{7}, Epoch: 3, Attempt: 4, Room: "r", Pass: "p", Wishes: samplePolicy,
	}, "014c534e5001" + "0167013201610147014f0141014601660152014c" + "3c03" + "09" + zeros(31) + "04" + zeros(7) + "05" + zeros(7) +
		"01020001" + "07" + zeros(15) + "030401720170" + "0c02c0843dd80401"},
	{&Hello{Protocol: 2}, "014c534e5002"},
	{&End{Full, "no"}, "0207026e6f"},
	{&Welcome{Token{7}, 6, samplePolicy, "r", 300, 0}, "0307" + zeros(15) + "06" + "0c02c0843dd80401" + "0172ac02"},
	{&Start{1, 4, ""}, "0401" + zeros(7) + "04"},
	{&Load{2, 300, 5, false}, "0502ac0205" + zeros(7)},
	{&Reject{2}, "0602"},
	{&Frames{300, []byte{0, 0}}, "07ac020000"},
	{&Inputs{[]byte{1, 2}}, "080102"},
	{&Checksums{1, 300, Sums(nil).Append(5)}, "0901ac0205" + zeros(7)},
	{&Verified{300}, "0aac02"},
	{&Request{Capture, 3, 300}, "0b0203ac02"},
	{&Piece{Content: Snapshot, ID: 3, Size: 2, Data: []byte{8, 9}}, "0c010302000809"},
	{&Desync{1, 300, 2, true}, "0d01ac020201"},
	{&Waiting{5}, "0e05"},
}

func zeros(n int) string { return hex.EncodeToString(make([]byte, n)) }

func TestMessagesKeepTheirBytes(t *testing.T) {
	var c Codec
	for _, p := range pinned {
		data := c.Encode(p.message)
		if got, err := c.Decode(data); hex.EncodeToString(data) != p.hex || err != nil || !reflect.DeepEqual(got, p.message) {
			t.Errorf("%T is %x, want %s; it reads as %+v, %v", p.message, data, p.hex, got, err)
		}
	}
	if m, err := c.Decode([]byte{250, 1}); m != nil || err != nil {
		t.Errorf("an optional kind reads as %v, %v", m, err)
	}
}

// sampleDatagrams returns the two examples of docs/protocol.md.
func sampleDatagrams() (up, down []byte) {
	outbox := NewOutbox(1)
	for tick := int64(1); tick <= 306; tick++ {
		outbox.Add(tick, 0, []byte{byte(tick / 305)})
	}
	outbox.Ack(301)
	up, _, _ = outbox.Append(nil, UpHead{Sequence: 9, Ack: 300}, Backlog)

	log, tracks := NewLog(2, lockstep.SlotsOf(1)), make([]Track, 2)
	log.Add(&lockstep.Frame[[]byte]{Inputs: [][]byte{nil, nil}})
	log.Add(&lockstep.Frame[[]byte]{Inputs: [][]byte{nil, {7}}, Joined: lockstep.SlotsOf(1)})
	tracks[1].Set(3, []byte{7})
	tracks[1].Set(4, []byte{8})
	frames, _ := log.After(Cursor{}, DownRoom)
	d := Down{Sequence: 5, Echo: 9, Held: 3, Clock: 40, InputAck: 2, Frames: frames, Hints: AppendHints(nil, &log.Tail, tracks, log.Tail.Present, 12, DownRoom)}
	return up, d.Append(nil)
}

func TestDatagramsKeepTheirBytes(t *testing.T) {
	up, down := sampleDatagrams()
	if hex.EncodeToString(up) != "09ac020205030101" || hex.EncodeToString(down) != "050903005004200003020000010107010202010800" {
		t.Errorf("up is %x, and down is %x", up, down)
	}
}

func TestInputsSurviveLossDoublesAndReordering(t *testing.T) {
	for seed := range uint64(50) {
		r, slots := rand.New(rand.NewPCG(seed, 0)), []int{1, 3}
		outbox, inbox, tracks := NewOutbox(2), NewInbox(lockstep.SlotsOf(slots...)), make([]Track, 4)
		var sent [200][2][]byte
		var flying [][]byte
		for tick := int64(1); inbox.Last < 199; tick++ {
			for seat := 0; seat < 2 && tick < 200; seat++ {
				if sent[tick][seat] = sent[tick-1][seat]; r.IntN(3) == 0 {
					sent[tick][seat] = bytes.Repeat([]byte{byte(r.IntN(3))}, r.IntN(3))
				}
				outbox.Add(tick, seat, sent[tick][seat])
			}
			packet, _, _ := outbox.Append(nil, UpHead{}, 1+r.IntN(60))
			flying = append(flying[max(0, len(flying)-5):], packet)
			up, _ := ParseUp(flying[r.IntN(len(flying))])
			if _, err := inbox.Read(&up, 0, tracks); err != nil {
				t.Fatal(seed, err)
			}
			outbox.Ack(inbox.Last - r.Int64N(4))
		}
		for tick := int64(1); tick < 200; tick++ {
			for seat, slot := range slots {
				if got := tracks[slot].At(tick); !bytes.Equal(got, sent[tick][seat]) || tracks[0].Last+tracks[2].Last > 0 {
					t.Fatalf("seed %d, tick %d, slot %d: %v, want %v", seed, tick, slot, got, sent[tick][seat])
				}
			}
		}
	}
}

func TestALogIsCopiedInPartsOfAnySize(t *testing.T) {
	log, r := NewLog(2, 0), rand.New(rand.NewPCG(1, 0))
	for range 300 {
		log.Add(&lockstep.Frame[[]byte]{Inputs: [][]byte{nil, make([]byte, r.IntN(3)*r.IntN(20))}})
	}
	for _, size := range []int{0, 1, 7, 50, 1 << 20} {
		copied := NewLog(2, 0)
		for acked := (Cursor{}); log.Unread(acked) > 0; log.Seek(&acked, copied.Last()-r.Int64N(3)) {
			frames, to := log.After(acked, size)
			if last, err := copied.Merge(acked.Tick+1, frames); err != nil || last != to.Tick || len(frames) > size && last != acked.Tick+1 {
				t.Fatalf("size %d: %d bytes after tick %d reach tick %d, and are said to reach %d: %v", size, len(frames), acked.Tick, last, to.Tick, err)
			}
		}
		if !bytes.Equal(copied.data.tail, log.data.tail) || copied.Last() != 300 {
			t.Errorf("size %d: the copy differs, and ends at tick %d", size, copied.Last())
		}
	}
}

func FuzzMessage(f *testing.F) {
	for _, p := range pinned {
		f.Add(bytes.Clone(new(Codec).Encode(p.message)))
	}
	for _, p := range slices.Concat(pinnedAtRevision1, pinnedOfLobby) {
		f.Add(unhex(p.hex))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := new(Codec).Decode(data)
		if m == nil {
			return
		}
		if piece, ok := m.(*Piece); ok {
			if whole, complete, _ := new(Assembly).Add(piece); complete && len(whole) != piece.Size {
				t.Fatalf("%d bytes complete a transfer of %d", len(whole), piece.Size)
			}
		}
		if end, ok := m.(*End); ok && end.Text != plain.Line(end.Text) {
			t.Fatalf("%q is not printable", end.Text)
		} else if again, _ := new(Codec).Decode(new(Codec).Encode(m)); !ok && !reflect.DeepEqual(again, m) {
			t.Fatalf("%+v comes back as %+v, %v", m, again, err)
		}
	})
}

func FuzzUp(f *testing.F) {
	up, _ := sampleDatagrams()
	f.Add(up)
	f.Fuzz(func(t *testing.T, data []byte) {
		inbox, tracks := NewInbox(lockstep.SlotsOf(0, 2)), make([]Track, 3)
		inbox.Last = 302
		if up, err := ParseUp(data); err == nil {
			_, _ = inbox.Read(&up, 300, tracks)
		}
		if tracks[1].Last > 0 || tracks[0].Last != tracks[2].Last || tracks[0].Last > 300+Horizon {
			t.Fatalf("the tracks reach %d, %d and %d", tracks[0].Last, tracks[1].Last, tracks[2].Last)
		}
	})
}

func FuzzDown(f *testing.F) {
	_, down := sampleDatagrams()
	f.Add(down)
	f.Fuzz(func(t *testing.T, data []byte) {
		log, row, tracks := NewLog(2, lockstep.SlotsOf(1)), NewRow(2, lockstep.SlotsOf(1)), make([]Track, 2)
		down, err := ParseDown(data)
		if err == nil {
			_, err = log.Merge(down.After+1, down.Frames)
		}
		if err == nil {
			_ = ReadHints(down.Hints, &log.Tail, tracks, lockstep.SlotsOf(0))
		}
		for row.Tick < log.Last() {
			log.Advance(&row)
		}
		if tracks[0].Last > 0 || err == nil && row.Present != log.Tail.Present {
			t.Fatalf("the log ends at %+v, and is read as %+v", log.Tail, row)
		}
	})
}
