package command

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"path"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/pass"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/websocket"
)

type serveFlags struct {
	relay.Config
	certificate, key, passKeys string
	profiles                   string
	proxies                    []string
	turn                       turnFlags
	level                      slog.Level
	drain                      time.Duration
	stateMiB, matchMiB         int
	spoolMiB, storedMiB        int
}

func serveCommand() *cobra.Command {
	f := &serveFlags{Config: relay.Defaults()}
	cmd := &cobra.Command{
		Use:   "lockstep-relay",
		Short: "Serve rooms and matchmaking for Lockstep games, and store their replays",
		Long: `Serve rooms and matchmaking for Lockstep games, and store their replays.

Once it is ready, it writes its addresses to standard output as one line of JSON. The log goes to standard error.
A flag can also be set in the environment: --max-rooms is ` + variablePrefix + `MAX_ROOMS.
SIGTERM lets running matches finish, and a second one ends them.`,
		Example: "  lockstep-relay --http 127.0.0.1:0 --origin 'localhost:*' --data relay-data",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	f.add(cmd.Flags())
	return cmd
}

func (f *serveFlags) add(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&f.HTTP, "http", f.HTTP, "the `address` of WebSocket (/play), /healthz and /metrics; port 0 takes a free one")
	flags.StringVar(&f.QUIC, "quic", "", "the UDP `address` of QUIC (default: that of --http)")
	flags.StringVar(&f.Advertise.WebSocket, "advertise-websocket", "", "the `URL` by which players reach this relay and no other")
	flags.StringVar(&f.Advertise.QUIC, "advertise-quic", "", "the same for QUIC, as `host:port`")
	flags.StringVar(&f.certificate, "tls-cert", "", "a PEM `file` for both ports, read again when it changes (default: plain HTTP, and self-signed QUIC)")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `file` of its key")
	flags.StringSliceVar(&f.Origins, "origin", nil, "`hosts` whose pages may connect, as in *.example.com or localhost:8080")
	flags.StringSliceVar(&f.proxies, "trusted-proxy", nil, "`networks` whose X-Forwarded-For is believed, as in 10.0.0.0/8")
	flags.StringVar(&f.passKeys, "pass-keys", "", "admit only players with a pass that is signed by a key in this `file`")
	f.turn.add(flags, &f.TURN)

	flags.StringVar(&f.Data, "data", f.Data, "the `directory` of the embedded NATS, and of replays on their way to NATS")
	store.AddFlags(flags, &f.NATS, "join the NATS at this `URL`, and embed none")
	flags.StringVar(&f.NATSListen, "nats-listen", "", "let workers and other relays reach the embedded NATS at this `address`")
	flags.IntVar(&f.Layout.Replicas, "replicas", f.Layout.Replicas, "how many NATS servers keep a copy of everything")
	flags.DurationVar(&f.Layout.Retention, "retention", f.Layout.Retention, "how long replays, desync files and verdicts are kept")
	flags.IntVar(&f.storedMiB, "max-stored", 0, "`MiB` of files in NATS (default: its own limit)")

	l := &f.Limits
	flags.IntVar(&l.Connections, "max-connections", l.Connections, "open connections")
	flags.IntVar(&l.PerAddress, "max-per-address", l.PerAddress, "connections, rooms and tickets of one address")
	flags.IntVar(&l.Rooms, "max-rooms", l.Rooms, "open rooms")
	flags.IntVar(&l.Tickets, "max-tickets", l.Tickets, "waiting tickets")
	flags.IntVar(&l.Guesses, "max-guesses", l.Guesses, "wrong room codes a minute from one address")
	flags.IntVar(&l.TickRate, "max-tick-rate", l.TickRate, "ticks a second")
	flags.IntVar(&f.matchMiB, "max-match", l.MatchBytes>>20, "`MiB` of one match's inputs and checksums")
	flags.IntVar(&f.stateMiB, "max-state", l.StateBytes>>20, "`MiB` of one level or snapshot")
	flags.IntVar(&f.spoolMiB, "max-spool", int(l.SpoolBytes>>20), "`MiB` of replays that may wait for NATS before no match starts")
	flags.DurationVar(&l.Timeout, "player-timeout", l.Timeout, "how long a silent player keeps their place")
	flags.DurationVar(&f.drain, "drain", time.Hour, "how long running matches may go on after SIGTERM")
	flags.StringVar(&f.profiles, "pprof", "", "serve Go's profiles at this `address`")
	flags.TextVar(&f.level, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	f.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: f.level}))
	slog.SetDefault(f.Log) // quic-go warns of small UDP buffers through package log, which would not be JSON
	if err := errors.Join(f.checkLimits(), f.checkAddresses(), f.turn.check(&f.TURN), f.readSecrets()); err != nil {
		return err
	}
	if f.profiles != "" {
		stop, err := serveProfiles(f.profiles, f.Log)
		if err != nil {
			return err
		}
		defer stop()
	}
	tune()
	r, err := relay.Start(cmd.Context(), f.Config)
	if err != nil {
		return err
	}
	if err = printJSON(cmd, r.Endpoints()); err == nil {
		<-cmd.Context().Done()
	}
	ctx, stop := untilSignal(context.Background())
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, f.drain)
	defer cancel()
	r.Shutdown(ctx)
	return err
}

func (f *serveFlags) checkLimits() error {
	const many = 1_000_000
	l := &f.Limits
	for _, limit := range []struct {
		flag               string
		value, least, most int
	}{
		{"max-connections", l.Connections, 1, many}, {"max-per-address", l.PerAddress, 1, many}, {"max-rooms", l.Rooms, 1, many},
		{"max-tickets", l.Tickets, 1, many}, {"max-guesses", l.Guesses, 1, many}, {"max-tick-rate", l.TickRate, 1, many},
		{"max-match", f.matchMiB, 1, 256}, {"max-state", f.stateMiB, 1, 32}, {"max-spool", f.spoolMiB, 1, many},
		{"max-turn-allocations", f.TURN.Allocations, 1, many}, {"max-turn-rate", f.turn.rateKiB, 1, 100_000},
		{"max-stored", f.storedMiB, 0, 1000 * many}, {"replicas", f.Layout.Replicas, 1, 5},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return fmt.Errorf("--%s is %d; it must be from %d to %d", limit.flag, limit.value, limit.least, limit.most)
		}
	}
	if f.Layout.Retention < time.Second || l.Timeout < time.Second {
		return errors.New("--retention and --player-timeout must be at least 1s")
	}
	l.MatchBytes, l.StateBytes, l.SpoolBytes = f.matchMiB<<20, f.stateMiB<<20, int64(f.spoolMiB)<<20
	if f.storedMiB > 0 {
		f.Layout.MaxBytes = int64(f.storedMiB) << 20
	}
	return nil
}

func (f *serveFlags) checkAddresses() (err error) {
	if a := f.Advertise.WebSocket; a != "" {
		if _, err := websocket.NewDialer(a); err != nil || len(a) > wire.MaxAddress {
			return fmt.Errorf("--advertise-websocket is %.80q; write it as wss://relay1.example.com/play", a)
		}
	}
	if a := f.Advertise.QUIC; a != "" {
		if _, err := quic.NewDialer("quic://"+a, nil); err != nil || len(a) > wire.MaxAddress/2 {
			return fmt.Errorf("--advertise-quic is %.80q; write it as relay1.example.com:7780", a)
		}
	}
	for _, origin := range f.Origins {
		if _, err := path.Match(origin, ""); err != nil {
			return fmt.Errorf("--origin %q is not a pattern; write it as *.example.com or localhost:8080", origin)
		}
	}
	for _, text := range f.proxies {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return fmt.Errorf("--trusted-proxy %q is not a network; write it as 10.0.0.0/8 or 192.0.2.7/32", text)
		}
		f.Proxies = append(f.Proxies, network)
	}
	switch {
	case f.NATSListen == "":
	case f.NATS.URL != "":
		err = errors.New("--nats-listen is for the embedded NATS, and --nats embeds none; leave one out")
	default:
		f.NATSListen, err = pipe.ListenAddress(f.NATSListen)
	}
	return err
}

func (f *serveFlags) readSecrets() (err error) {
	if f.passKeys != "" {
		if f.Keys, err = pass.ReadKeys(f.passKeys); err != nil {
			return fmt.Errorf("--pass-keys: %w", err)
		}
	}
	if f.certificate != "" || f.key != "" {
		f.TLS, err = reloadingTLS(f.certificate, f.key, f.Log)
	}
	return err
}
