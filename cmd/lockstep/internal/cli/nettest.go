package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/nettest"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

type nettestFlags struct {
	gameFlags
	matchFlags
	mode, transport, desyncs string
	link                     nettest.Link
	on                       []string
}

func (a *app) nettestCommand() *cobra.Command {
	var f nettestFlags
	cmd := &cobra.Command{
		Use:   "nettest PKG",
		Short: "Play a match of bots between processes, over a bad network",
		Long: `Nettest starts a process for each player, and hosts their match in real time on loopback sockets.
Each player's packets pass through a link that delays and drops them.`,
		Example: "  lockstep nettest ./game --rtt 150ms --loss 0.1\n  lockstep nettest ./game --mode lockstep --on arm64 --desyncs .",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.nettest(cmd, args, &f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.mode, "mode", "rollback", "lockstep or rollback")
	flags.StringVar(&f.transport, "transport", "quic", "quic or websocket")
	flags.DurationVar(&f.link.RTT, "rtt", 100*time.Millisecond, "each player's round trip to the host")
	flags.DurationVar(&f.link.Jitter, "jitter", 0, "each packet takes up to this much longer")
	flags.Float64Var(&f.link.Loss, "loss", 0, "the `fraction` of packets that is lost, each way")
	flags.StringSliceVar(&f.on, "on", nil, "run players on these `targets` too, as for check, apart from wasm")
	flags.StringVar(&f.desyncs, "desyncs", "", "the `directory` to keep desync files in (default: a new temporary one)")
	f.matchFlags.add(flags)
	f.gameFlags.add(flags)
	return cmd
}

func (f *nettestFlags) match() (nettest.Match, error) {
	level, err := f.validate()
	switch {
	case err != nil:
	case f.mode != "lockstep" && f.mode != "rollback":
		err = fmt.Errorf("--mode must be lockstep or rollback, and not %q", f.mode)
	case f.transport != "quic" && f.transport != "websocket":
		err = fmt.Errorf("--transport must be quic or websocket, and not %q", f.transport)
	case f.link.RTT < 0 || f.link.RTT > time.Second || f.link.Jitter < 0 || f.link.Jitter > time.Second:
		err = errors.New("--rtt and --jitter must be from 0 to 1s")
	case !(f.link.Loss >= 0 && f.link.Loss <= 0.5):
		err = errors.New("--loss is a fraction from 0 to 0.5; write 5% as 0.05")
	case len(level) > replay.MaxLevelSize:
		err = errors.New("--level: a match's level has at most 16 MiB; keep large data in the game's Assets")
	}
	return nettest.Match{
		Setup: lockstep.Setup{Seed: f.seed, Players: f.players, Level: level}, Ticks: f.ticks,
		Rollback: f.mode == "rollback", WebSocket: f.transport == "websocket", Link: f.link, DesyncDir: f.desyncs, Timeout: f.timeout,
	}, err
}

func (a *app) nettest(cmd *cobra.Command, args []string, f *nettestFlags) error {
	match, err := f.match()
	if err != nil {
		return err
	}
	choices, err := targets.Parse(f.on)
	if err != nil {
		return fmt.Errorf("--on: %w", err)
	}
	f.targets = f.on
	p, err := a.open(cmd.Context(), args[0], f.gameFlags)
	if err != nil {
		return err
	}
	defer p.Close()
	p.Harness = nettest.Harness
	builds, skipped, err := p.nettestBuilds(cmd.Context(), choices)
	if err != nil {
		return err
	}
	if len(builds) > f.players && cmd.Flags().Changed("players") {
		return fmt.Errorf("this machine and the targets of --on need %d players; raise --players, or leave it out", len(builds))
	}
	match.Setup.Players = max(f.players, len(builds))
	for i := range match.Setup.Players {
		match.Players = append(match.Players, builds[i%len(builds)])
	}
	match.Progress = func(tick int64) { a.progress.show("tick %d of %d", tick, f.ticks) }
	result, err := match.Play(cmd.Context())
	if err != nil {
		return err
	}
	if result.Game == "" {
		result.Game = p.Game.Package
	}
	result.Skipped, result.Warnings = append(result.Skipped, skipped...), append(result.Warnings, p.Warnings...)
	why := []string{"mode", "transport", "rtt", "jitter", "loss", "desyncs", "on", "ticks", "seed", "players", "level", "no-fma"}
	for i := range result.Findings {
		finding := &result.Findings[i]
		if finding.Reproduce = commandLine(cmd, "nettest", args, nil); finding.DesyncFile != "" {
			finding.Next = commandLine(cmd, "why", append(slices.Clip(args), finding.DesyncFile), why)
		} else if finding.Check == report.Handshake {
			finding.Next = commandLine(cmd, "why", args, why[:slices.Index(why, "on")])
		}
		result.Report.Findings = append(result.Report.Findings, finding.Finding)
	}
	if !a.json {
		return a.print(result.Report)
	}
	return a.conclude(result.Report, result, "")
}

// nettestBuilds builds a player for this machine and for each target. Under "all", one that cannot be had is a skip.
func (p *project) nettestBuilds(ctx context.Context, choices []targets.Choice) (builds []job.Peer, skipped []report.Skip, err error) {
	own, err := p.onOne(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	own.Name, own.How = report.Check(p.Host.Arch), "native"
	builds = append(builds, own)
	for _, choice := range choices {
		var peer job.Peer
		if err = errors.New("a WASI program cannot open sockets; compare it with lockstep check --on wasm"); choice.Arch != "wasm" {
			peer, err = p.onOne(ctx, choice.Name)
		}
		switch {
		case err == nil:
			builds = append(builds, peer)
		case choice.Optional && ctx.Err() == nil:
			skipped = append(skipped, report.Skip{Check: report.Check(choice.Name), Why: err.Error()})
		default:
			return nil, nil, fmt.Errorf("cannot run on %s: %w", choice.Name, err)
		}
	}
	return builds, skipped, nil
}
