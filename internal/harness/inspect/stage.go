package inspect

import (
	"cmp"
	"errors"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// stage is a game with somewhere to note which of its hooks is running.
type stage[S, I any] struct {
	game    lockstep.Game[S, I]
	marker  *job.Marker
	noLoads bool
}

func (s stage[S, I]) call(hook report.Hook, tick int64, f func()) {
	s.marker.Enter(job.Position{Check: report.Inspect, Tick: tick, Hook: hook})
	f()
	s.marker.Leave()
}

// open starts a replay. before, which may change the inputs, and after run around each Step.
func (s stage[S, I]) open(file *replay.File, config replay.PlayConfig, before func(*lockstep.Tick[I]), after func()) (*replay.Player[S, I], error) {
	game := s.game
	if game.New != nil && game.Step != nil {
		game.New = func(setup lockstep.Setup) (v *S, err error) {
			s.call(report.New, 0, func() { v, err = s.game.New(setup) })
			return v, err
		}
		game.Step = func(v *S, t *lockstep.Tick[I]) {
			s.call(report.Step, t.Number, func() {
				before(t)
				s.game.Step(v, t)
				after()
			})
		}
	}
	if game.Loaded != nil {
		game.Loaded = func(v *S, setup lockstep.Setup) (err error) {
			s.call(report.Loaded, 0, func() { err = s.game.Loaded(v, setup) })
			return err
		}
	}
	// A player passes over a keyframe that fails to load. An excerpt cannot do without its first.
	if s.noLoads && file.FirstTick == 0 {
		game.Loaded = func(*S, lockstep.Setup) error { return errNoLoads }
		config.Memory = cmp.Or(config.Memory, momentsMemory) // a game with a Loaded would get none
	}
	return replay.NewPlayer(game, file, config)
}

const momentsMemory = 256 << 20

var errNoLoads = errors.New("keyframes are not to be used")
