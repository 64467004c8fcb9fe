package inspect

import (
	"errors"
	"math"
	"reflect"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect/literal"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state/harness"
)

// A viewer goes back and forth in a replay.
type viewer[S, I any] struct {
	stage[S, I]
	path   string
	file   *replay.File
	player *replay.Player[S, I]
	inputs *inputs[I]

	// shown describes the Sim's tick, unless it is nil.
	shown    *talk.Shown
	captures [2][]byte // of that tick and the one before
	heard    []talk.Probe
	unheard  int

	unspoiled lockstep.Snapshot
}

// maxListed is how many of one tick's effects are described, and how many of its probes.
const maxListed = 200

func newViewer[S, I any](s stage[S, I], path string) (*viewer[S, I], error) {
	file, err := replay.Open(path)
	if err != nil {
		return nil, err
	}
	v := &viewer[S, I]{stage: s, path: path, file: file}
	// A headless game may leave out what Draw needs. A player may run a tick twice, and only the last run counts.
	v.player, err = s.open(file, replay.PlayConfig{Headless: s.game.Draw == nil}, func(*lockstep.Tick[I]) { v.heard, v.unheard = nil, 0 }, func() {})
	if err == nil {
		v.inputs, err = newInputs(v.player.Sim(), file)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return v, nil
}

// goTo comes to a tick from the one before, to see what it does.
func (v *viewer[S, I]) goTo(tick int64) error {
	sim := v.player.Sim()
	if v.shown != nil && sim.Tick() == tick {
		return nil
	}
	before, isNext := v.captures[0], v.shown != nil && sim.Tick() == tick-1
	v.shown, v.heard, v.unheard = nil, nil, 0
	if err := v.player.SeekTo(max(v.file.FirstTick, tick-1)); err != nil {
		return err
	}
	var frame lockstep.Frame[I]
	if tick == v.file.FirstTick {
		before, v.heard = nil, nil
	} else {
		if !isNext {
			before = sim.Capture().Bytes()
		}
		sim.SetProbes(v.hear)
		defer sim.SetProbes(nil)
		if err := v.player.Step(); err != nil {
			return err
		}
		frame = v.player.Frame()
	}
	v.captures, v.shown = [2][]byte{sim.Capture().Bytes(), before}, v.describe(frame)
	return nil
}

func (v *viewer[S, I]) hear(hit *probe.Hit) {
	if len(v.heard) == maxListed {
		v.unheard++
		return
	}
	heard := talk.Probe{Name: hit.Name, Value: hit.Value()}
	for _, call := range hit.Stack(1) {
		heard.File, heard.Line = call.File, call.Line
	}
	v.heard = append(v.heard, heard)
}

func (v *viewer[S, I]) describe(frame lockstep.Frame[I]) *talk.Shown {
	sim := v.player.Sim()
	effects := sim.Effects(nil)
	shown := &talk.Shown{Checksum: sim.Checksum(), Probes: v.heard, Omitted: v.unheard + max(0, len(effects)-maxListed)}
	for _, effect := range effects[:min(len(effects), maxListed)] {
		shown.Effects = append(shown.Effects, literal.Types{}.Format(reflect.ValueOf(&effect.Value).Elem()))
	}
	for slot := range v.file.Setup.Players {
		var in I
		if slot < len(frame.Inputs) {
			in = frame.Inputs[slot]
		}
		shown.Seats = append(shown.Seats, talk.Seat{
			Present: sim.Present().Has(slot), Joined: frame.Joined.Has(slot), Left: frame.Left.Has(slot), Missed: frame.Missed.Has(slot),
			Input: v.inputs.fields(&in),
		})
	}
	if v.game.Outcome != nil {
		if crash := v.look(report.Outcome, func() {
			if result, over := sim.Outcome(); over || result != "" {
				shown.Outcome = replay.Outcome{Result: result, Over: over}.String()
			}
		}); crash != nil {
			shown.Outcome = crash.Error()
		}
	}
	return shown
}

func (v *viewer[S, I]) show(tick int64, a *talk.Answer) error {
	if err := v.goTo(tick); err != nil {
		return err
	}
	a.Shown, a.Blobs = v.shown, v.captures
	return nil
}

func (v *viewer[S, I]) scan(scan talk.Scan, a *talk.Answer) error {
	v.shown, a.Scanned = nil, &talk.Scanned{}
	if err := v.player.SeekTo(scan.From); err != nil {
		return err
	}
	var last talk.Sample
	var digest uint64
	for sim, began := v.player.Sim(), time.Now(); ; {
		tree, err := harness.NewTree(sim.Capture().Bytes())
		if err != nil {
			return err
		}
		if now := tree.Read(scan.Path); sim.Tick() == scan.From || now.Digest != digest || now.Text != last.Text {
			last, digest = talk.Sample{Tick: sim.Tick(), Text: now.Text}, now.Digest
			if !math.IsNaN(now.Number) && !math.IsInf(now.Number, 0) {
				last.Number = &now.Number
			}
			a.Scanned.Samples = append(a.Scanned.Samples, last)
		}
		if a.Scanned.Reached = sim.Tick(); sim.Tick() >= scan.To || sim.Tick() > scan.From && time.Since(began) > turn {
			return nil
		}
		if err := v.player.Step(); err != nil {
			return err
		}
	}
}
