package protocol

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var sampleAdditions = Additions{SendEvery: 2, SpectatorDelay: 300, Reconnect: time.Millisecond}

// The bytes of revision 1 are worked out from docs/protocol.md.
var pinnedAtRevision1 = []pin{
	{&Hello{Protocol: 1, Revision: 1, Terms: Terms{TickRate: 60, Players: 2}, Wishes: Policy{Additions: sampleAdditions}},
		"014c534e5001" + zeros(10) + "3c02" + zeros(32+8+8+4+16+2+2+5) + "01 02 ac02 c0843d"},
	{&Welcome{Slots: 1, Revision: 1}, "03" + zeros(16) + "01" + zeros(5+2) + "01 00 00 00"},
	{&Welcome{Slots: 1, Policy: Policy{Additions: sampleAdditions}}, "03" + zeros(16) + "01" + zeros(5+2) + "00 02 ac02 c0843d"},
	{&Load{Epoch: 2, Vouched: true}, "05 02 00" + zeros(8) + "01"},
	{&Presence{Away: 1, Disconnected: 2, Slow: 4, CatchingUp: 128, Reached: 5, Last: 300}, "90 01 02 04 8001 05 ac02"},
	{&Latency{Need: 300, Fixed: true, Delay: 3}, "91 ac02 01 03"},
	{&Piece{Content: Snapshot, ID: 3, Size: 300, Offset: 7, Data: []byte{8, 9}, Chunk: true}, "92 01 03 ac02 07 00 00 00 0809"},
	{&Piece{Content: Capture, ID: 3, Size: 300, Data: []byte{8}, Chunk: true, Compressed: true, Within: 5, More: true}, "92 02 03 ac02 00 01 05 01 08"},
	{&Receipt{1 << 35}, "93 808080808001"},
}

type pin struct {
	message Message
	hex     string
}

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

func TestRevision1MessagesKeepTheirBytes(t *testing.T) {
	var c Codec
	for _, p := range slices.Concat(pinnedAtRevision1, pinnedOfLobby) {
		if data := c.Encode(p.message); !bytes.Equal(data, unhex(p.hex)) {
			t.Errorf("%T is %x, want %s", p.message, data, p.hex)
		}
		if got, err := c.Decode(unhex(p.hex)); err != nil || !reflect.DeepEqual(got, p.message) {
			t.Errorf("%s reads as %+v, %v", p.hex, got, err)
		}
	}
}

func TestTheFieldsOfALaterRevisionArePassedOver(t *testing.T) {
	for i, p := range slices.Concat(pinnedAtRevision1, pinnedOfLobby) {
		switch p.message.(type) {
		case *Piece, *BotInput, *LevelPart, *Tail: // their last field is all that is left
			continue
		case *Hello, *Welcome, *Presence:
			if i < len(pinnedAtRevision1) { // these leave out fields that this revision has
				continue
			}
		}
		if got, err := new(Codec).Decode(unhex(p.hex + "ffff")); err != nil || !reflect.DeepEqual(got, p.message) {
			t.Errorf("%T with more bytes reads as %+v, %v", p.message, got, err)
		}
	}
}

func TestRevision1DatagramsKeepTheirBytes(t *testing.T) {
	outbox, head := NewOutbox(1), UpHead{Sequence: 9, Ack: 300, Away: true, Lag: 2, Ahead: 6}
	up, _, _ := outbox.Append(nil, head, Backlog)
	if got, err := ParseUp(up); !bytes.Equal(up, unhex("09 8000 02 05 06 ac02 d704 00")) || err != nil || got.UpHead != head {
		t.Errorf("up is %x, and reads as %+v, %v", up, got, err)
	}

	parts := (&Part{Tick: 11, Count: 1, Data: []byte{0, 0}}).Append(nil, 10)
	parts = (&Part{Tick: 14, Index: 1, Count: 3, Data: []byte{7}}).Append(parts, 11)
	d := Down{Sequence: 5, Echo: 9, Held: 3, Partial: true, After: 10, Clock: 160, InputAck: 10, Frames: parts, InParts: true, Share: 3, Slowdown: 64}
	if down := d.Append(nil); !bytes.Equal(down, unhex("050903 8000 02 0d 40 0a 00 00 1d 04 0000 03 03 0a 07")) {
		t.Errorf("down is %x", down)
	}
	if down := (&Down{Binding: true}).Append(nil); !bytes.Equal(down, unhex("000000 8000 01 02 00 00 00 00")) {
		t.Errorf("a binding down is %x", down)
	}
}
