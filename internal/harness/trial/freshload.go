package trial

import (
	"fmt"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/toolbox"
)

const maxSampleBytes = 64 << 20

// freshSaves are the saves for a fresh process, which knows none of the types that this one has met in interfaces.
type freshSaves struct {
	// resume is the first save from the middle of the match on. The process plays on from it.
	resume *job.Checkpoint
	// samples are the first to hold each unregistered type, which may be gone again by the middle.
	samples      []job.Checkpoint
	size         int
	unregistered []toolbox.UnregisteredType
}

// meetsNewType reports whether the run has met an unregistered type since the last call.
func (c *saveLoad[S, I]) meetsNewType() (isNew bool) {
	for _, t := range toolbox.Of(c.run.Schema()).UnregisteredTypes() {
		if !slices.Contains(c.fresh.unregistered, t) {
			c.fresh.unregistered, isNew = append(c.fresh.unregistered, t), true
		}
	}
	if isNew {
		c.noteUnregistered(c.fresh.unregistered)
	}
	return isNew
}

// keepForFresh saves the present tick, if the fresh process should load it.
func (c *saveLoad[S, I]) keepForFresh() {
	f, tick := &c.fresh, c.run.Tick()
	resumes := f.resume == nil && c.refusals == 0 && tick >= c.length/2
	if isNew := c.meetsNewType(); !resumes && !isNew {
		return
	}
	switch data, err := c.run.Marshal(); {
	case err != nil:
		c.refuse(err)
	case resumes:
		f.resume = &job.Checkpoint{Tick: tick, Save: data}
	default:
		f.sample(tick, data)
	}
}

func (f *freshSaves) sample(tick int64, data []byte) {
	if f.size < maxSampleBytes {
		f.samples, f.size = append(f.samples, job.Checkpoint{Tick: tick, Save: data}), f.size+len(data)
	}
}

// loadInFreshProcess has a process that has not played the match load the saves, and play on from one.
func (c *saveLoad[S, I]) loadInFreshProcess() error {
	from := c.fresh.resume
	if from == nil {
		return nil // an experiment that ends before the middle
	}
	skip := func(why string) error {
		c.report.Skip(report.SaveLoad, "saves load in this process, but no fresh one was tried: "+why)
		return nil
	}
	if len(c.Self.Args) == 0 {
		return skip("none can be started from here; run lockstep check, or check.Run in a test that is not WebAssembly")
	}
	request, err := c.ref.requestFrom(from.Tick, from.Save)
	if err != nil {
		return skip(err.Error())
	}
	request.Samples, request.SaveTick = c.fresh.samples, from.Tick
	peer := job.Peer{
		Program: c.Self, Name: report.SaveLoad, Where: fmt.Sprintf("in a fresh process that loaded the save of tick %d", from.Tick),
		Why: "Step depends on something that playing leaves in the process and a save does not hold, such as a package variable. " +
			"Declare it with state.Global, or rebuild it in the game's Loaded.",
	}
	verdict, err := c.ask(peer, request)
	if err != nil {
		return skip(err.Error())
	}
	switch {
	case verdict.Refused == nil:
		return c.judge(c.ref, peer, verdict)
	case len(c.fresh.unregistered) == 0:
		verdict.Refused.Advice = "The load needs something that only playing sets up in a process. " +
			"Fill the tables of state.Handles, and whatever the game's Loaded reads, at start-up or in New."
		c.report.Findings = append(c.report.Findings, *verdict.Refused)
	case c.Only == nil: // to an experiment, a skip would hide that a difference has gone
		// As with a callback, the game cannot be saved yet, which does not make it desync.
		c.report.Skip(report.SaveLoad, fmt.Sprintf("a fresh process cannot load the save of tick %d, which holds types in interfaces, until you %s",
			verdict.Refused.Tick, addRules(rulesOf(c.fresh.unregistered))))
	}
	return nil
}

// loadAll is the fresh process's side. It returns the run to play on, or else the first save that does not load.
func (s stage[S, I]) loadAll(request job.Follow, setup lockstep.Setup) (r *run[S, I], refused *report.Finding, err error) {
	s.save = nil
	// The one to play on from is first, so that no other load has prepared the process for it.
	for i, save := range append([]job.Checkpoint{{Tick: request.SaveTick, Save: request.Save}}, request.Samples...) {
		loaded, err := s.start(report.SaveLoad, setup)
		if err != nil {
			return nil, nil, err
		}
		if loaded.call(report.Loaded, save.Tick, func() { err = loaded.Unmarshal(save.Save) }); err != nil {
			message := fmt.Sprintf("a fresh process cannot load the save of tick %d: %v", save.Tick, err)
			return nil, &report.Finding{Check: report.SaveLoad, Seed: setup.Seed, Tick: save.Tick, Message: message}, nil //nolint:nilerr // it is the verdict
		}
		if i == 0 {
			r = loaded
		}
	}
	if len(request.Samples) > 0 { // a game may keep a pointer to its newest state
		s.save = request.Save
		r, err = s.start(report.SaveLoad, setup)
	}
	return r, nil, err
}
