package protocol

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

func TestExtrasAreClampedAndLaterOnesPassedOver(t *testing.T) {
	down, err := ParseDown(unhex("000000 8000 05 ffff03 ffff03 01 02 03 07 00 00 00"))
	if err != nil || down.After != 7 || down.Share != MaxDelay || down.Slowdown != SpeedSteps-1 || !down.InParts || !down.Binding {
		t.Errorf("down reads as %+v, %v", down, err)
	}
	up, err := ParseUp(unhex("00 8000 01 feffffffffffffffff01 07 00 00"))
	if err != nil || up.UpHead != (UpHead{Ack: 7, Lag: Horizon}) {
		t.Errorf("up reads as %+v, %v", up, err)
	}
}

func TestBrokenExtrasAreRefused(t *testing.T) {
	for _, packet := range []string{"00 8000", "00 8000 02 01", "00 8000 11" + zeros(17+3)} {
		if _, err := ParseUp(unhex(packet)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %v", packet, err)
		}
	}
}

// The mark begins with the byte 80, and so does every multiple of 128.
func TestNoTickIsTakenForTheMark(t *testing.T) {
	for _, tick := range []int64{0, 128, 1 << 14, 1 << 21} {
		if down, err := ParseDown((&Down{After: tick}).Append(nil)); err != nil || down.After != tick {
			t.Errorf("tick %d reads as %d, %v", tick, down.After, err)
		}
	}
}

func TestTheLargestHeadLeavesDownRoom(t *testing.T) {
	d := Down{After: replay.MaxTicks, InParts: true, Share: MaxDelay, Slowdown: SpeedSteps - 1, Frames: make([]byte, DownRoom)}
	if size := len(d.Append(nil)); size > transport.MaxDatagram {
		t.Errorf("the datagram has %d bytes", size)
	}
}

func FuzzExtras(f *testing.F) {
	f.Add(unhex("09 8000 02 05 06 ac02 d704 00"))
	f.Add(unhex("050903 8000 02 0d 40 0a 00 00 1d 04 0000 03 03 0a 07"))
	f.Add(append(appendExtras([]byte{0}, math.MaxUint64, math.MaxUint64), 0, 0, 0))
	f.Fuzz(func(t *testing.T, data []byte) {
		if down, err := ParseDown(data); err == nil {
			again, err := ParseDown(down.Append(nil))
			if err != nil || !reflect.DeepEqual(again, down) || down.Share > MaxDelay || down.Slowdown >= SpeedSteps {
				t.Fatalf("%+v comes back as %+v, %v", down, again, err)
			}
		}
		if up, err := ParseUp(data); err == nil {
			packet, _, _ := new(Outbox).Append(nil, up.UpHead, Backlog)
			if again, err := ParseUp(packet); err != nil || again.UpHead != up.UpHead || up.Lag < 0 || up.Lag > Horizon {
				t.Fatalf("%+v comes back as %+v, %v", up, again, err)
			}
		}
	})
}
