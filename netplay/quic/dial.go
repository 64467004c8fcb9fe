package quic

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe"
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
	host string
	port int
	tls  *tls.Config
}

// NewDialer reads an invite, as in quic://192.0.2.7:7777#PIN. If it has no pin, the host needs a certificate
// for its name that secure accepts. secure may be nil, which trusts the system's authorities.
func NewDialer(invite string, secure *tls.Config) (*Dialer, error) {
	rest, isQUIC := strings.CutPrefix(strings.TrimSpace(invite), scheme)
	address, pin, pinned := strings.Cut(rest, "#")
	host, digits, _ := net.SplitHostPort(address) // both are empty after an error
	port, err := strconv.ParseUint(digits, 10, 16)
	if !isQUIC || err != nil || host == "" {
		return nil, fmt.Errorf("quic: %.80q is not an invite; one looks like quic://192.0.2.7:7777#PIN", invite)
	}
	if sum, err := base64.RawURLEncoding.DecodeString(pin); pinned && (err != nil || len(sum) != sha256.Size) {
		return nil, errors.New("quic: the end of the invite is cut off or mistyped; copy it again")
	}
	if secure = secure.Clone(); secure == nil {
		secure = new(tls.Config)
	}
	if secure.NextProtos, secure.ServerName = []string{alpn}, cmp.Or(secure.ServerName, host); pinned {
		// The pin takes the place of an authority. TLS still makes the host prove that it holds the key.
		secure.InsecureSkipVerify = true
		secure.VerifyConnection = func(s tls.ConnectionState) error {
			if len(s.PeerCertificates) == 0 || pinOf(s.PeerCertificates[0].Raw) != pin {
				return ErrWrongHost
			}
			return nil
		}
	}
	return &Dialer{host, int(port), secure}, nil
}

// Dial implements [transport.Dialer].
func (d *Dialer) Dial() transport.Conn {
	c := pipe.New()
	go func() {
		defer c.Finish()
		conn, err := d.connect(c.Context())
		if err != nil {
			c.Fail(err)
			return
		}
		stream, err := conn.OpenStream()
		if err != nil {
			c.Fail(explain(err))
			hangUp(conn, closedOnError)
			return
		}
		serve(c, conn, stream)
	}()
	return c
}

func (d *Dialer) connect(ctx context.Context) (*quicgo.Conn, error) {
	// DialAddr's own look-up cannot be cancelled, and leaves a socket open when it fails.
	found, err := net.DefaultResolver.LookupIPAddr(ctx, d.host)
	if err != nil {
		return nil, fmt.Errorf("quic: cannot find the host; check the invite: %w", err)
	}
	ip := found[max(0, slices.IndexFunc(found, func(a net.IPAddr) bool { return a.IP.To4() != nil }))]
	address := &net.UDPAddr{IP: ip.IP, Zone: ip.Zone, Port: d.port}
	conn, err := quicgo.DialAddr(ctx, address.String(), d.tls, settings(-1))
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return nil, fmt.Errorf("quic: nothing answers at %s; check the invite, or use WebSocket if UDP is blocked: %w", address, err)
	} else if err != nil {
		return nil, explain(err)
	}
	return conn, nil
}
