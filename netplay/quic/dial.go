package quic

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"strings"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

const scheme = "quic://"

// ErrWrongHost is in the error from a connection to a host whose certificate is not the one that the invite pins.
var ErrWrongHost = errors.New("the host is not the one that made this invite; ask for a new invite")

func pinOf(certificate []byte) string {
	sum := sha256.Sum256(certificate)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Dialer is a [transport.Dialer] for one host.
type Dialer struct {
	address string
	tls     *tls.Config
}

// NewDialer reads an invite, as in quic://192.0.2.7:7777#PIN. If it has no pin, the host needs a certificate
// for its name that secure accepts. secure may be nil, which trusts the system's authorities.
func NewDialer(invite string, secure *tls.Config) (*Dialer, error) {
	rest, isQUIC := strings.CutPrefix(strings.TrimSpace(invite), scheme)
	address, pin, pinned := strings.Cut(rest, "#")
	if host, port, err := net.SplitHostPort(address); !isQUIC || err != nil || host == "" || port == "" {
		return nil, fmt.Errorf("quic: %.80q is not an invite; one looks like quic://192.0.2.7:7777#PIN", invite)
	}
	if sum, err := base64.RawURLEncoding.DecodeString(pin); pinned && (err != nil || len(sum) != sha256.Size) {
		return nil, errors.New("quic: the end of the invite is cut off or mistyped; copy it again")
	}
	if secure = secure.Clone(); secure == nil {
		secure = new(tls.Config)
	}
	if secure.NextProtos = []string{alpn}; pinned {
		// The pin takes the place of an authority. TLS still makes the host prove that it holds the key.
		secure.InsecureSkipVerify = true
		secure.VerifyConnection = func(s tls.ConnectionState) error {
			if len(s.PeerCertificates) == 0 || pinOf(s.PeerCertificates[0].Raw) != pin {
				return ErrWrongHost
			}
			return nil
		}
	}
	return &Dialer{address, secure}, nil
}

// Dial implements [transport.Dialer].
func (d *Dialer) Dial() transport.Conn {
	c := pipe.New()
	go func() {
		defer c.Finish()
		conn, err := quicgo.DialAddr(c.Context(), d.address, d.tls, settings(-1))
		if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
			c.Fail(fmt.Errorf("quic: nothing answers at %s; check the invite, or use WebSocket if UDP is blocked: %w", d.address, err))
			return
		} else if err != nil {
			c.Fail(explain(err))
			return
		}
		stream, err := conn.OpenStream()
		if err != nil {
			c.Fail(explain(err))
			_ = conn.CloseWithError(closedOnError, "") // it always returns nil
			return
		}
		serve(c, conn, stream)
	}()
	return c
}
