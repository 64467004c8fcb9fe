package trial

import (
	"cmp"
	"fmt"
	"os"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/replay"
)

// record plays the same match as the checks do for this setup.
func (s stage[S, I]) record(request job.Record, result *report.Report) error {
	setup := lockstep.Setup{Seed: request.Seed, Players: request.Players, Level: request.Level, Headless: true}
	s.length = cmp.Or(request.Length, request.Ticks)
	r, err := s.start(report.Record, setup)
	if err != nil {
		return err
	}
	// It sees every input too, to learn which types they hold in interfaces.
	inputs, err := input.NewCodec[I](r.Schema())
	if err != nil {
		return err
	}
	out, err := os.Create(request.Output)
	if err != nil {
		return err
	}
	defer out.Close() //nolint:errcheck // a failed write shows in the recorder
	recorder, err := replay.NewRecorder(out, r.Sim, request.Config)
	for bots := dice(setup, "bots"); err == nil && recorder.Err() == nil && r.Tick() < request.Ticks; {
		frame := nextFrame(r, bots)
		for _, in := range frame.Inputs {
			_, _ = inputs.Clone(in) // the step reports an input that cannot be encoded
		}
		r.call(report.Step, r.Tick()+1, func() { err = recorder.StepFrame(frame) })
	}
	if err != nil {
		return err
	}
	r.call(report.Outcome, r.Tick(), func() { err = recorder.Close() })
	result.Ticks, result.Checksum = r.Tick(), fmt.Sprintf("%016x", r.Checksum())
	if rules := inputs.Schema.Unregistered(); len(rules) > 0 {
		result.Warn("no other process can read the inputs until you " + addRules(rules))
	}
	if _, problem := r.Marshal(); problem != nil {
		result.Warn("seeking has to play from the start, because " + problem.Error())
	} else if rules := r.Schema().Unregistered(); len(rules) > 0 && request.Config.KeyframeEvery >= 0 {
		result.Warn("seeking may have to play from the start until you " + addRules(rules))
	}
	return err
}
