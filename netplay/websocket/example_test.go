package websocket_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

func Example() {
	listener, err := websocket.Listen(websocket.Config{}) // for netplay.Host
	if err != nil {
		log.Fatal(err)
	}
	dialer, err := websocket.NewDialer(listener.Invite("")) // for netplay.Join
	if err != nil {
		log.Fatal(err)
	}

	dialer.Dial().Send(transport.Reliable, []byte("hello"))
	<-listener.Incoming()
	fmt.Println("a guest is here; closed:", listener.Close())
	// Output: a guest is here; closed: <nil>
}
