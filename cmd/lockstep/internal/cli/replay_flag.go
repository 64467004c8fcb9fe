package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/replay"
)

// replayFlag has the checks play a replay in place of a match of bots.
type replayFlag struct {
	file   string
	flags  *pflag.FlagSet
	opened *replay.File // what the file says of itself, once it is applied
}

func (f *replayFlag) add(flags *pflag.FlagSet) {
	f.flags = flags
	flags.StringVar(&f.file, "replay", "", "take the setup and the inputs from this replay `file`, and not from bots")
}

// apply makes a request the replay's match, if there is a replay. --ticks, if it is given, shortens it.
func (f *replayFlag) apply(request *job.Check) error {
	if f.file == "" {
		return nil
	}
	for _, name := range []string{"seed", "seeds", "for", "players", "level"} {
		if f.flags.Changed(name) {
			return fmt.Errorf("--%s cannot be used with a replay, which has its own setup and inputs", name)
		}
	}
	file, path, err := inspect(f.file)
	if err != nil {
		return err
	}
	f.opened = file
	ticks := trial.TicksIn(file)
	if f.flags.Changed("ticks") {
		ticks = min(ticks, request.Ticks)
	}
	switch {
	case file.FirstTick > 0:
		return fmt.Errorf("%s starts from a stored state at tick %d, and the checks play from tick 0; use lockstep verify, or record the whole match", f.file, file.FirstTick)
	case ticks < 1 || ticks > trial.MaxTicks:
		return fmt.Errorf("%s has %d ticks, and the checks play from 1 to %d; use --ticks, or another replay", f.file, ticks, trial.MaxTicks)
	}
	request.Replay, request.Ticks, request.Seed, request.Players, request.Level = path, ticks, file.Setup.Seed, file.Setup.Players, file.Setup.Level
	return nil
}
