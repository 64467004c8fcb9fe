//go:build !js

package relay

import (
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
)

func quicDialer(address string) (transport.Dialer, error) { return quic.NewDialer(address, nil) }
