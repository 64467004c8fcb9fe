package command

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/lockstep/lockstep/internal/match/pipe"
)

// serveProfiles has a port of its own, since players can reach the other one.
func serveProfiles(address string, log *slog.Logger) (stop func(), err error) {
	var socket net.Listener
	if address, err = pipe.ListenAddress(address); err == nil {
		socket, err = net.Listen("tcp", address)
	}
	if err != nil {
		return nil, fmt.Errorf("--pprof: %w", err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(socket) //nolint:errcheck // it returns when it is closed
	log.Info("serving profiles", "url", "http://"+socket.Addr().String()+"/debug/pprof/")
	return func() { _ = server.Close() }, nil
}
