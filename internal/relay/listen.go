package relay

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

const (
	playPath = "/play"
	// httpTimeout bounds a connection until it has become a WebSocket, after which net/http lifts its deadlines.
	httpTimeout = 10 * time.Second
)

func (r *Relay) listen() error {
	c := &r.config
	address, err := pipe.ListenAddress(c.HTTP)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("cannot listen; choose another --http: %w", err)
	}
	r.onClose(func() { _ = socket.Close() })
	udp, err := quic.Listen(quic.Config{Address: cmp.Or(c.QUIC, address), TLS: c.TLS})
	if err != nil {
		return fmt.Errorf("%w; choose another --quic", err)
	}
	r.onClose(func() { _ = udp.Close() })
	if c.NATS.URL != "" && (unspecified(socket.Addr()) && c.Advertise.WebSocket == "" || unspecified(udp.Addr()) && c.Advertise.QUIC == "") {
		return errors.New("other relays cannot send players to an address such as 0.0.0.0; set --advertise-websocket and --advertise-quic")
	}

	secure, outer := "", limitSockets(socket, c.Limits, c.Proxies)
	if c.TLS != nil {
		secure, outer = "s", tls.NewListener(outer, c.TLS)
	}
	r.endpoints.HTTP = "http" + secure + "://" + socket.Addr().String()
	r.endpoints.WebSocket = cmp.Or(c.Advertise.WebSocket, "ws"+secure+"://"+socket.Addr().String()+playPath)
	r.endpoints.QUIC = udp.Invite(c.Advertise.QUIC)

	web := websocket.NewHandler(c.Origins...)
	server := &http.Server{
		Handler: r.routes(web), ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(r.log.Handler(), slog.LevelDebug),
	}
	r.onClose(func() { _ = errors.Join(web.Close(), server.Close()) })
	go server.Serve(outer) //nolint:errcheck // it returns when it is closed
	r.background.Go(func() { r.accept(web, "websocket") })
	r.background.Go(func() { r.accept(udp, "quic") })
	return nil
}

func unspecified(a net.Addr) bool {
	parsed, _ := netip.ParseAddrPort(a.String())
	return parsed.Addr().IsUnspecified()
}

func (r *Relay) accept(from transport.Listener, name string) {
	accepted := r.metrics.connections.WithLabelValues(name)
	for {
		select {
		case <-r.running.Done():
			return
		case conn := <-from.Incoming():
			accepted.Inc()
			r.receive(conn.(*pipe.Conn))
		}
	}
}

func (r *Relay) routes(play http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+playPath, func(w http.ResponseWriter, request *http.Request) {
		request = request.WithContext(request.Context()) // a copy, since a handler must not change its own
		request.RemoteAddr = clientAddress(request.RemoteAddr, request.Header.Values("X-Forwarded-For"), r.config.Proxies)
		play.ServeHTTP(w, request)
	})
	mux.HandleFunc("GET /healthz", r.health)
	mux.Handle("GET /metrics", promhttp.HandlerFor(r.metrics.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4, DisableCompression: true}))
	return mux
}

// health stays good while NATS is away: every relay would fail at once, and restarting them would end their matches.
func (r *Relay) health(w http.ResponseWriter, _ *http.Request) {
	switch {
	case r.accepting.Err() != nil:
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case !r.store.Online():
		fmt.Fprintln(w, "degraded: NATS is not connected")
	default:
		fmt.Fprintln(w, "ok")
	}
}
