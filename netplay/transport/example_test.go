package transport_test

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
)

func ExampleConn() {
	network := memnet.New(1)
	player := network.Link(memnet.Conditions{RTT: 100 * time.Millisecond}).Dial()
	player.Send(transport.Reliable, []byte("hello"))

	host := <-network.Incoming()
	for range 2 {
		_, data, err := host.Receive()
		fmt.Printf("%q %v\n", data, err)
		network.Advance(50 * time.Millisecond)
	}
	// Output:
	// "" <nil>
	// "hello" <nil>
}
