package memnet_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
)

// arrivals sends the numbers below 200 on a channel, and returns them as they arrive.
func arrivals(seed uint64, conditions memnet.Conditions, channel transport.Channel) (got []byte) {
	network := memnet.New(seed)
	near := network.Link(conditions).Dial()
	far := <-network.Incoming()
	for i := range 1000 {
		if network.Advance(5 * time.Millisecond); i < 200 {
			near.Send(channel, []byte{byte(i)})
		}
		for _, data, _ := far.Receive(); data != nil; _, data, _ = far.Receive() {
			got = append(got, data[0])
		}
	}
	return got
}

func TestEachConditionShowsInDatagramsAndNoneInMessages(t *testing.T) {
	for conditions, holds := range map[memnet.Conditions]func(got []byte) bool{
		{}:                              func(got []byte) bool { return len(got) == 200 && slices.IsSorted(got) },
		{Loss: 0.3}:                     func(got []byte) bool { return len(got) > 120 && len(got) < 160 },
		{Duplicate: 0.3}:                func(got []byte) bool { return len(got) > 240 && len(got) < 280 },
		{Reorder: 0.3}:                  func(got []byte) bool { return len(got) == 200 && !slices.IsSorted(got) },
		{Jitter: 40 * time.Millisecond}: func(got []byte) bool { return len(got) == 200 && !slices.IsSorted(got) },
	} {
		if got := arrivals(1, conditions, transport.Datagram); !holds(got) || !slices.Equal(got, arrivals(1, conditions, transport.Datagram)) {
			t.Errorf("with %+v, the datagrams are %v", conditions, got)
		}
		if got := arrivals(1, conditions, transport.Reliable); len(got) != 200 || !slices.IsSorted(got) {
			t.Errorf("with %+v, the messages are %v", conditions, got)
		}
	}
}

func ExampleLink() {
	network := memnet.New(1)
	link := network.Link(memnet.Conditions{Down: true})
	link.Dial().Send(transport.Reliable, []byte("still there?"))
	host := <-network.Incoming()

	_, during, _ := host.Receive()
	link.Down = false
	_, after, _ := host.Receive()
	fmt.Printf("%q %q\n", during, after)
	// Output: "" "still there?"
}

func TestBandwidthQueuesBothChannelsTogether(t *testing.T) {
	network := memnet.New(1)
	near := network.Link(memnet.Conditions{RTT: 100 * time.Millisecond, Bandwidth: 100_000}).Dial()
	far, start := <-network.Incoming(), network.Now()
	near.Send(transport.Reliable, make([]byte, 50_000))
	near.Send(transport.Datagram, []byte{1})
	for channel, data := transport.Reliable, []byte(nil); data == nil || channel != transport.Datagram; channel, data, _ = far.Receive() {
		if network.Advance(time.Millisecond).Sub(start) > time.Minute {
			t.Fatal("the datagram never came")
		}
	}
	if took := network.Now().Sub(start); took < 550*time.Millisecond || took > 580*time.Millisecond {
		t.Errorf("it took %v to wait for half a second of bytes and to cross", took)
	}
}

func TestAClosedNetworkIsGoneUnlessTheLinkIsDown(t *testing.T) {
	network := memnet.New(1)
	if err := network.Close(); err != nil {
		t.Fatal(err)
	}
	for _, down := range []bool{false, true} {
		if _, _, err := network.Link(memnet.Conditions{Down: down}).Dial().Receive(); err == nil || errors.Is(err, transport.ErrGone) == down {
			t.Errorf("with Down %v: %v", down, err)
		}
	}
}
