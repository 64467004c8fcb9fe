package replay

import (
	"context"
	"fmt"

	"github.com/lockstep/lockstep"
)

// MaxSolutionTicks is the longest run that a [Solution] may ask for.
const MaxSolutionTicks = 1_000_000

// Solution is a match that needs no inputs, such as a puzzle's layout, with the outcome that it claims.
// As text it is short enough to paste into a chat.
type Solution struct {
	Game    string
	Version string
	Setup   lockstep.Setup // the layout goes in its Level

	Ticks    int64
	Checksum uint64 // after those ticks
	Claim    Outcome
}

// NewSolution runs a match with zero inputs until it is over, or for at most limit ticks, and claims what it finds.
func NewSolution[S, I any](game lockstep.Game[S, I], setup lockstep.Setup, limit int64) (Solution, error) {
	setup.Headless = true
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		return Solution{}, err
	}
	claim := newOutcome(sim.Outcome())
	for ; !claim.Over && sim.Tick() < min(limit, MaxSolutionTicks); claim = newOutcome(sim.Outcome()) {
		if err := sim.Step(); err != nil {
			return Solution{}, err
		}
	}
	setup = sim.Setup()
	setup.Headless = false
	return Solution{game.Name, game.Version, setup, sim.Tick(), sim.Checksum(), claim}, nil
}

// VerifySolution re-runs a solution, as [Verify] does a replay.
func VerifySolution[S, I any](ctx context.Context, game lockstep.Game[S, I], s Solution, config VerifyConfig) (verdict *Verdict, err error) {
	if err := config.admit(s.Ticks); err != nil {
		return nil, err
	}
	v := &Verdict{Claim: &s.Claim}
	var running int64
	v.Panic = catch(&running, func() { err = runSolution(ctx, game, s, config, v, &running) })
	switch {
	case err != nil:
		return nil, err
	case v.Panic != nil:
		v.Status = Panicked
	case *v.Outcome != s.Claim:
		v.Status = WrongOutcome
	case v.Checksum != s.Checksum:
		v.Status, v.Mismatch = Diverged, &Mismatch{Tick: s.Ticks, Agreed: -1}
	default:
		v.Status = Verified
	}
	return v, nil
}

func runSolution[S, I any](ctx context.Context, game lockstep.Game[S, I], s Solution, config VerifyConfig, v *Verdict, running *int64) error {
	if s.Ticks < 0 || s.Ticks > MaxSolutionTicks {
		return fmt.Errorf("replay: %w: the solution has %d ticks, and the most is %d", ErrLimit, s.Ticks, MaxSolutionTicks)
	}
	s.Setup.Headless = true
	sim, err := startSim(game, s.Game, s.Setup)
	if err != nil {
		return err
	}
	v.Changes = changesBetween(Header{Version: s.Version, Setup: s.Setup}, Header{Version: game.Version, Setup: sim.Setup()})
	for v.Tick < s.Ticks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		*running++
		if err := sim.Step(); err != nil {
			return err
		}
		if v.Tick++; config.OnTick != nil {
			config.OnTick(v.Tick)
		}
	}
	v.Outcome = new(newOutcome(sim.Outcome()))
	v.Checksum = sim.Checksum()
	return nil
}
