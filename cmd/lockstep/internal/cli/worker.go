package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/worker"
)

// tokenVariable is the relay's own, and keeps the token out of the list of processes.
const tokenVariable = "LOCKSTEP_RELAY_NATS_TOKEN"

type workerFlags struct {
	nats      store.Config
	timeLimit time.Duration
	memoryMiB int64
	level     string
}

func (f *workerFlags) add(flags *pflag.FlagSet) {
	store.AddFlags(flags, &f.nats, "be a worker on the queue of the NATS at this `URL`")
	flags.DurationVar(&f.timeLimit, "time-limit", time.Minute, "how long a worker lets one replay run")
	flags.Int64Var(&f.memoryMiB, "memory-limit", 1024, "the `MiB` that a worker lets one replay take, on Linux")
	flags.StringVar(&f.level, "level", "", "a level `file` for a worker to start the game with once, if its New needs one")
}

func (f *workerFlags) checkUsage(cmd *cobra.Command, args []string) error {
	given := func(names ...string) string {
		if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
			return "--" + names[i]
		}
		return ""
	}
	if f.nats.URL == "" {
		if flag := given("nats-token", "nats-creds", "nats-ca", "time-limit", "memory-limit", "level"); flag != "" {
			return fmt.Errorf("%s is for a worker; add --nats, or leave it out", flag)
		}
		return arguments(2, math.MaxInt)(cmd, args)
	}
	switch flag := given("verbose", "excerpts", "on", "go", "against", "no-skip"); {
	case len(args) != 1:
		return errors.New("usage: lockstep verify PKG --nats URL; to queue files, use lockstep-relay submit")
	case flag != "":
		return fmt.Errorf("%s is for files, and a worker runs one build on the queue; leave it out", flag)
	case f.timeLimit <= 0 || f.memoryMiB < 32 || f.memoryMiB > 1<<30:
		return errors.New("--time-limit must be more than zero, and --memory-limit at least 32 MiB")
	}
	return nil
}

// work verifies queued replays until the context ends.
func (a *app) work(ctx context.Context, pkg string, f *verifyFlags) error {
	log := slog.New(slog.NewJSONHandler(a.stderr, nil))
	config := f.worker.nats
	config.Log, config.Token = log, cmp.Or(config.Token, os.Getenv(tokenVariable))
	queue, err := store.Open(ctx, config, nil)
	if err != nil {
		return err
	}
	defer queue.Close()
	r := &rerunner{limits: f.worker}
	if r.level, err = (&matchFlags{ticks: 1, players: 1, level: f.worker.level}).validate(); err != nil {
		return err
	}
	if r.project, r.build, err = a.onHost(ctx, pkg, f.gameFlags); err != nil {
		return err
	}
	defer r.project.Close()
	header, err := r.identify(ctx)
	if err != nil {
		return err
	}
	if a.progress.clear(); !worker.CanConfine {
		log.Warn("--memory-limit is not enforced on this system; run workers on Linux")
	}
	machine, _ := os.Hostname() // the name is only for people
	var printing sync.Mutex
	w := &worker.Worker{
		Store: queue, Game: header.Game, Version: header.Version, Name: fmt.Sprintf("%s/%d", machine, os.Getpid()),
		Jobs: f.jobs, Dir: r.project.Temp, Log: log, Verify: r.verify,
		Published: func(v store.Verdict) {
			printing.Lock()
			defer printing.Unlock()
			a.printVerdict(v)
		},
	}
	log.Info("ready", "game", w.Game, "version", w.Version, "worker", w.Name, "jobs", w.Jobs)
	return w.Run(ctx)
}

// printVerdict ignores errors, since the verdict is in NATS.
func (a *app) printVerdict(v store.Verdict) {
	if a.json {
		_ = json.NewEncoder(a.stdout).Encode(v)
		return
	}
	summary, _, _ := strings.Cut(v.Reason, "\n")
	fmt.Fprintln(a.stdout, v.ID, plain.Line(string(v.Status)+": "+summary))
}
