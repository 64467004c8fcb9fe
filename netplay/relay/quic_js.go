package relay

import (
	"errors"

	"github.com/lockstep/lockstep/netplay/transport"
)

func quicDialer(string) (transport.Dialer, error) {
	return nil, errors.New("a browser cannot dial quic://; use the relay's ws:// or wss:// address")
}
