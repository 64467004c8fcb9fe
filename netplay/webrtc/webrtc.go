// Package webrtc connects players directly, also behind home routers and from browsers. Any of them can host.
//
// The two ends first exchange a few texts, which package signalling describes. They use only the STUN and TURN servers that
// the signalling names. Traffic is encrypted, and each end learns the other's IP addresses.
//
// A native build uses pion/webrtc, and one for GOOS=js uses the browser's own WebRTC.
package webrtc

// Path is the way that a connection's packets take. It can change while the connection lasts.
type Path uint8

// The paths.
const (
	NoPath  Path = iota // the connection is not up
	Direct              // from one player's machine to the other's
	Relayed             // through a TURN server
)

func (p Path) String() string {
	switch p {
	case Direct:
		return "direct"
	case Relayed:
		return "relayed"
	}
	return "not connected"
}
