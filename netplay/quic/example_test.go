package quic_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
)

func Example() {
	listener, err := quic.Listen(quic.Config{}) // for netplay.Host
	if err != nil {
		log.Fatal(err)
	}
	dialer, err := quic.NewDialer(listener.Invite(""), nil) // for netplay.Join
	if err != nil {
		log.Fatal(err)
	}

	dialer.Dial().Send(transport.Reliable, []byte("hello"))
	<-listener.Incoming()
	fmt.Println("a guest is here; closed:", listener.Close())
	// Output: a guest is here; closed: <nil>
}
