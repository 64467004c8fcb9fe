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
	"strconv"
	"strings"
	"sync/atomic"
	"time"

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

type resolver interface {
	LookupIPAddr(context.Context, string) ([]net.IPAddr, error)
}

// Dialer is a [transport.Dialer] for one host.
type Dialer struct {
	host string
	port int
	tls  *tls.Config

	resolver resolver
	known    atomic.Value // a memory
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
	return &Dialer{host: host, port: int(port), tls: secure, resolver: net.DefaultResolver}, nil
}

// Dial implements [transport.Dialer]. If the host has several addresses, such as IPv4 and IPv6, the first to answer is taken.
//
// On Linux and Windows, a connection fails with [transport.ErrGone] if the host's machine says that nothing listens.
// A host that this Dialer has never reached is first given five seconds to start.
func (d *Dialer) Dial() transport.Conn {
	c := pipe.New()
	go func() {
		defer c.Finish()
		p, err := d.connect(c.Context())
		if err != nil {
			c.Fail(err)
			return
		}
		defer p.close()
		stream, err := p.conn.OpenStream()
		if err != nil {
			c.Fail(explain(err))
			hangUp(p.conn, closedOnError)
			return
		}
		go func() {
			if p.awaitGone(c.Context()) {
				d.known.Store(memory{p.to, time.Now(), p.conn.ConnectionStats().SmoothedRTT})
				c.Fail(goneError(p.to))
			}
		}()
		serve(c, p.conn, stream)
	}()
	return c
}

func (d *Dialer) connect(ctx context.Context) (*path, error) {
	found, err := d.resolver.LookupIPAddr(ctx, d.host)
	if err != nil {
		return nil, fmt.Errorf("quic: cannot find the host; check the invite: %w", err)
	}
	known, _ := d.known.Load().(memory)
	p, err := race(ctx, candidates(found, d.port, known.address), known, d.tls)
	if err == nil {
		d.known.Store(memory{address: p.to})
	}
	return p, err
}
