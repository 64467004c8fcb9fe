package inspect

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay"
)

// A surveyor plays a match straight through. A file's keyframes hold what its recorder played, which is not what
// an edited game or edited inputs lead to, so the surveyor records the match again with keyframes of its own.
type surveyor[S, I any] struct {
	stage[S, I]
	talk.Survey
	player  *replay.Player[S, I]
	inputs  *inputs[I]
	copy    *recording[S, I]
	index   *index
	pending []talk.Measure

	// These are of the tick that is running.
	frame   lockstep.Frame[[]byte]
	measure talk.Measure
	problem error
	stop    func() time.Duration

	spare   []byte
	effects []lockstep.Effect
}

func newSurveyor[S, I any](stage stage[S, I], path string, survey talk.Survey) (*surveyor[S, I], error) {
	file, err := replay.Open(path) // it stays open for as long as the process lives
	if err != nil {
		return nil, err
	}
	s := &surveyor[S, I]{stage: stage, Survey: survey}
	if s.player, err = stage.open(file, replay.PlayConfig{Headless: true, Memory: -1}, s.beforeStep, s.afterStep); err != nil {
		return nil, err
	}
	sim := s.player.Sim()
	if s.inputs, err = newInputs(sim, file); err != nil {
		return nil, err
	}
	out, err := os.Create(survey.Output)
	if err != nil {
		return nil, err
	}
	if s.copy, err = newRecording(out, sim); err != nil {
		return nil, err
	}
	sim.SetProbes(func(*probe.Hit) { s.measure.Probes = min(s.measure.Probes, math.MaxUint16-1) + 1 })
	s.frame.Inputs, s.pending = make([][]byte, file.Setup.Players), []talk.Measure{{Checksum: sim.Checksum()}}
	s.index = newIndex(file.LastTick - file.FirstTick)
	s.index.add(sim.Tick(), sim.Capture)
	return s, nil
}

func (s *surveyor[S, I]) beforeStep(t *lockstep.Tick[I]) {
	played := s.player.Frame()
	s.measure = talk.Measure{Joined: t.Joined, Left: t.Left, Missed: t.Missed, Inputs: uint32(t.Present*3 + t.Missed)}
	s.frame.Joined, s.frame.Left, s.frame.Missed, s.frame.Profiles = t.Joined, t.Left, t.Missed, played.Profiles
	for slot := range t.Inputs {
		encoded := s.spare[:0]
		if (t.Present &^ t.Missed).Has(slot) {
			encoded = s.edited(encoded, t, slot)
		}
		if !bytes.Equal(encoded, s.frame.Inputs[slot]) {
			s.measure.Changed |= 1 << slot
		}
		s.frame.Inputs[slot], s.spare = encoded, s.frame.Inputs[slot]
		s.measure.Inputs = crc32.Update(s.measure.Inputs+1, crc32.IEEETable, encoded)
	}
	s.stop = trial.Stopwatch()
}

// edited applies the edits to one input, and appends its bytes.
func (s *surveyor[S, I]) edited(b []byte, t *lockstep.Tick[I], slot int) []byte {
	for _, edit := range s.Edits {
		if edit.Player == slot && edit.From <= t.Number && t.Number <= edit.To {
			s.problem = errors.Join(s.problem, s.inputs.change(&t.Inputs[slot], edit))
		}
	}
	b, err := s.inputs.Append(b, t.Inputs[slot])
	s.problem = errors.Join(s.problem, err)
	return b
}

func (s *surveyor[S, I]) afterStep() { s.measure.Cost = float32(s.stop().Seconds() * 1e6) }

// goOn plays for one turn. What ends the match early is the answer's Stop.
func (s *surveyor[S, I]) goOn(a *talk.Answer) {
	sim := s.player.Sim()
	var err error
	crash := trial.Catch(s.marker, func() {
		for began := time.Now(); err == nil && time.Since(began) < turn; {
			err = s.step()
		}
	})
	switch {
	case crash != nil:
		a.Stop = new(crash.Finding())
		err = s.copy.writer.FinishWithPanic(s.frame, replay.Panic{Message: crash.Detail, Stack: crash.Stack})
	case errors.Is(err, io.EOF):
		err = s.finish()
	case err != nil:
		err = errors.Join(err, s.copy.writer.Flush())
	default:
		a.Surveyed = s.progress(s.copy.flushed())
		return
	}
	if err != nil && a.Stop == nil {
		a.Stop = &report.Finding{Check: report.Inspect, Tick: sim.Tick() + 1, Message: err.Error()}
	}
	a.Surveyed = s.progress(s.copy.writer.Tick())
	a.Surveyed.Done = true
}

func (s *surveyor[S, I]) progress(recorded int64) *talk.Surveyed {
	surveyed := &talk.Surveyed{Ticks: s.pending, Recorded: recorded, Saves: s.copy.saves}
	if len(s.Edits) == 0 {
		surveyed.Mismatch = s.player.Mismatch()
	}
	s.pending = nil
	return surveyed
}

func (s *surveyor[S, I]) step() error {
	sim := s.player.Sim()
	if sim.Tick() >= s.Until {
		return io.EOF
	}
	elapsed := trial.Stopwatch()
	if err := s.player.Step(); err != nil {
		return err
	}
	took := elapsed()
	if s.problem != nil {
		return fmt.Errorf("the inputs of tick %d: %w", sim.Tick(), s.problem)
	}
	s.effects = sim.Effects(s.effects[:0])
	s.measure.Checksum, s.measure.Effects = sim.Checksum(), uint16(min(len(s.effects), math.MaxUint16))
	if err := s.copy.add(s.frame, s.measure.Checksum, took); err != nil {
		return err
	}
	s.pending = append(s.pending, s.measure)
	s.index.add(sim.Tick(), sim.Capture)
	return nil
}

func (s *surveyor[S, I]) finish() error {
	sim := s.player.Sim()
	var claim *replay.Outcome
	// If Outcome panics, the replay claims none, and the last tick shows the panic.
	_ = trial.Catch(s.marker, func() {
		s.call(report.Outcome, sim.Tick(), func() {
			result, over := sim.Outcome()
			claim = &replay.Outcome{Result: result, Over: over}
		})
	})
	return s.copy.writer.Finish(claim)
}
