// Package turn is a relay's STUN and TURN server: pion's, with short-lived credentials, quotas and a rule for peers.
package turn

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	pion "github.com/pion/turn/v5"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
	"github.com/lockstep/lockstep/netplay/signalling"
)

const realm = "lockstep"

// Config is how the server runs.
type Config struct {
	Address   string         // to listen on; empty for no server
	Advertise netip.AddrPort // how players reach it, if that is not Address
	Carry     bool           // TURN, and not only STUN

	FirstPort, LastPort uint16         // of allocations
	Peers               []netip.Prefix // that may be reached, though they are not public
	Allocations         int
	Rate                int // bytes a second for one allocation, each way
}

// Defaults returns a Config with no server.
func Defaults() Config {
	return Config{FirstPort: 49152, LastPort: 65535, Allocations: 4000, Rate: 256 << 10}
}

// Server answers STUN, and TURN if it is told to. A nil Server does neither.
type Server struct {
	server  *pion.Server
	public  netip.AddrPort
	carries bool
	signer  signer
	quota   *quota
	sockets *sockets
}

// Start opens the port. perSource is how many allocations one address may hold.
func Start(config Config, perSource int) (*Server, error) {
	bind, err := netip.ParseAddrPort(config.Address)
	if err != nil {
		return nil, fmt.Errorf("--stun is %.80q; write it as 0.0.0.0:3478", config.Address)
	}
	public := config.Advertise
	if !public.IsValid() {
		public = bind
	}
	if public.Addr().IsUnspecified() || public.Addr().Is4() != bind.Addr().Is4() {
		return nil, errors.New("players need this machine's public IP address, of the same family as --stun; set --advertise-stun, as in 192.0.2.7:3478")
	}
	own, err := ownAddresses()
	if err != nil {
		return nil, fmt.Errorf("cannot list this machine's addresses, which TURN must not reach; leave out --stun: %w", err)
	}
	conn, err := net.ListenUDP(network(bind.Addr()), net.UDPAddrFromAddrPort(bind))
	if err != nil {
		return nil, fmt.Errorf("cannot listen; choose another --stun: %w", err)
	}
	if public.Port() == 0 {
		public = netip.AddrPortFrom(public.Addr(), conn.LocalAddr().(*net.UDPAddr).AddrPort().Port())
	}
	s := &Server{
		public: public, carries: config.Carry, signer: newSigner(), quota: newQuota(perSource, config.Allocations),
		sockets: &sockets{config: config, bind: bind.Addr(), public: public.Addr(), rule: peerRule{config.Peers, append(own, public.Addr())}},
	}
	if s.server, err = pion.NewServer(s.pionConfig(conn)); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return s, nil
}

func ownAddresses() (own []netip.Addr, err error) {
	all, err := net.InterfaceAddrs()
	for _, a := range all {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil {
			own = append(own, prefix.Addr())
		}
	}
	return own, err
}

func (s *Server) pionConfig(conn net.PacketConn) pion.ServerConfig {
	source := func(a net.Addr) limit.Source { return limit.SourceOf(a.String()) }
	return pion.ServerConfig{
		Realm:             realm,
		LoggerFactory:     &logging.DefaultLoggerFactory{Writer: io.Discard}, // strangers decide how often it would write
		PacketConnConfigs: []pion.PacketConnConfig{{PacketConn: conn, RelayAddressGenerator: s.sockets, PermissionHandler: s.permits}},
		AuthHandler:       s.authenticate,
		QuotaHandler:      func(user, _ string, from net.Addr) bool { return s.quota.allows(user, source(from)) },
		EventHandler: pion.EventHandler{
			OnAllocationCreated: func(from, _ net.Addr, _, user, _ string, _ net.Addr, _ int) { s.quota.add(user, source(from), 1) },
			OnAllocationDeleted: func(from, _ net.Addr, _, user, _ string) { s.quota.add(user, source(from), -1) },
		},
	}
}

func (s *Server) permits(_ net.Addr, peer net.IP) bool {
	addr, _ := netip.AddrFromSlice(peer)
	return s.sockets.rule.allows(addr)
}

func (s *Server) authenticate(request *pion.RequestAttributes) (user string, key []byte, ok bool) {
	password, ok := s.signer.password(request.Username, request.Method == stun.MethodAllocate, time.Now())
	if !ok || !s.carries {
		return "", nil, false
	}
	return request.Username, pion.GenerateAuthKey(request.Username, realm, password), true
}

// URL returns where the server answers STUN, or "".
func (s *Server) URL() string {
	if s == nil {
		return ""
	}
	return "stun:" + s.public.String()
}

// Servers returns what one end of one call may use, with a new credential.
func (s *Server) Servers() []signalling.Server {
	if s == nil {
		return nil
	}
	servers := []signalling.Server{{URL: s.URL()}}
	if s.carries {
		name, password := s.signer.issue(time.Now())
		servers = append(servers, signalling.Server{URL: "turn:" + s.public.String() + "?transport=udp", Username: name, Password: password})
	}
	return servers
}

// Stats is what TURN holds and has done.
type Stats struct {
	Allocations      int64
	Carried, Dropped int64 // bytes
}

// Stats returns the counts.
func (s *Server) Stats() Stats {
	if s == nil {
		return Stats{}
	}
	return Stats{int64(s.quota.held()), s.sockets.carried.Load(), s.sockets.dropped.Load()}
}

// Close ends all allocations.
func (s *Server) Close() { _ = s.server.Close() }
