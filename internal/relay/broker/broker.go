// Package broker runs a NATS server with JetStream inside this process.
package broker

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Config is how the server runs.
type Config struct {
	Dir    string
	Listen string // a host and port; empty for connections from this process only
	Token  string // that clients must give
	Log    *slog.Logger
}

const startTimeout = time.Minute

// Start returns a server that takes connections. The caller shuts it down.
func Start(config Config) (*server.Server, error) {
	options := &server.Options{
		ServerName: "lockstep", JetStream: true, StoreDir: config.Dir, NoSigs: true, DontListen: config.Listen == "",
		Authorization: config.Token,
		// The default is two minutes, which is how many replays a power cut could then take.
		SyncInterval: time.Second,
	}
	if config.Listen != "" {
		host, port, err := net.SplitHostPort(config.Listen)
		if err == nil {
			options.Port, err = strconv.Atoi(port)
		}
		if err != nil {
			return nil, fmt.Errorf("NATS cannot listen on %q; write a host and port, as in 127.0.0.1:4222", config.Listen)
		}
		if options.Host = host; options.Port == 0 {
			options.Port = server.RANDOM_PORT
		}
		if host != "localhost" && !net.ParseIP(host).IsLoopback() && config.Token == "" {
			return nil, fmt.Errorf("anyone who reaches %s could read and change all that is stored; set --nats-token", config.Listen)
		}
	}
	s, err := server.NewServer(options)
	if err != nil {
		return nil, fmt.Errorf("cannot start NATS: %w", err)
	}
	log := &logger{Logger: config.Log.With("part", "nats")}
	s.SetLogger(log, false, false)
	s.Start()
	for deadline := time.Now().Add(startTimeout); !s.ReadyForConnections(50*time.Millisecond) || log.fatal.Load() != nil; {
		if time.Now().After(deadline) {
			log.Fatalf("it was not ready in %v", startTimeout)
		}
		if fatal := log.fatal.Load(); fatal != nil {
			s.Shutdown()
			return nil, errors.New("cannot start NATS: " + *fatal)
		}
	}
	return s, nil
}

// logger keeps the last fatal message, since that is the server's only way to say why it did not start.
type logger struct {
	*slog.Logger
	fatal atomic.Pointer[string]
}

func (l *logger) Fatalf(format string, args ...any) {
	l.fatal.Store(new(fmt.Sprintf(format, args...)))
	l.Errorf(format, args...)
}

func (l *logger) Errorf(format string, args ...any)  { l.Error(fmt.Sprintf(format, args...)) }
func (l *logger) Warnf(format string, args ...any)   { l.Warn(fmt.Sprintf(format, args...)) }
func (l *logger) Noticef(format string, args ...any) { l.Debug(fmt.Sprintf(format, args...)) }
func (l *logger) Debugf(string, ...any)              {}
func (l *logger) Tracef(string, ...any)              {}
