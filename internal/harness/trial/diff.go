package trial

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

// comparison plays two replays side by side.
type comparison[S, I any] struct {
	stage[S, I]
	names   [2]string
	files   [2]*replay.File
	players [2]*replay.Player[S, I]
	report  *report.Report
}

func (s stage[S, I]) diff(request job.Diff, r *report.Report) (err error) {
	s.illustrate = request.Illustrate
	c := comparison[S, I]{stage: s, names: request.Names, report: r}
	for i, path := range request.Files {
		if c.files[i], err = replay.Open(path); err != nil {
			return err
		}
		defer c.files[i].Close() //nolint:errcheck // it is only read
		if c.players[i], err = replay.NewPlayer(s.watched(report.Diff), c.files[i], replay.PlayConfig{Headless: true, Memory: -1}); err != nil {
			return fmt.Errorf("%s: %w", c.names[i], err)
		}
		if !c.files[i].Complete {
			r.Warn(c.names[i] + " is incomplete")
		}
	}
	a, b := c.files[0], c.files[1]
	first, last := max(a.FirstTick, b.FirstTick), min(a.LastTick, b.LastTick)
	if first > last {
		return fmt.Errorf("the replays have no tick in common: one has %d to %d, and the other %d to %d", a.FirstTick, a.LastTick, b.FirstTick, b.LastTick)
	}
	if err := errors.Join(c.compareSetups(), c.play(first, last), c.compareRecordings()); err != nil {
		return err
	}
	switch {
	case a.FirstTick != b.FirstTick || a.LastTick != b.LastTick:
		c.find(last, fmt.Sprintf("one has the ticks %d to %d, and the other %d to %d", a.FirstTick, a.LastTick, b.FirstTick, b.LastTick), state.Diff{})
	case a.Claim != nil && b.Claim != nil && *a.Claim != *b.Claim:
		c.find(last, fmt.Sprintf("they claim different outcomes: %v != %v", a.Claim, b.Claim), state.Diff{})
	case (a.Panic == nil) != (b.Panic == nil):
		c.find(last+1, fmt.Sprintf("only one of them panics at tick %d", last+1), state.Diff{})
	}
	return nil
}

func (c *comparison[S, I]) find(tick int64, message string, diff state.Diff) {
	f := report.Finding{Check: report.Diff, Seed: c.files[0].Setup.Seed, Tick: tick, Message: message}
	f.SetDiff(diff)
	c.report.Findings = append(c.report.Findings, f)
}

func (c *comparison[S, I]) compareSetups() error {
	schema, err := state.NewSchema[lockstep.Setup]()
	if err != nil {
		return err
	}
	if diff := schema.Diff(&c.files[0].Setup, &c.files[1].Setup, shownDifferences); !diff.Empty() {
		c.find(0, "the setups differ", diff)
	}
	_, err = c.compareProfiles(0, c.files[0].Setup.Profiles, c.files[1].Setup.Profiles)
	return err
}

// compareProfiles covers what a schema skips in a Setup or a Frame. It shows them as text, which they mostly are.
func (c *comparison[S, I]) compareProfiles(tick int64, a, b [][]byte) (same bool, err error) {
	if slices.EqualFunc(a, b, bytes.Equal) {
		return true, nil
	}
	type texts struct{ Profiles [lockstep.MaxPlayers]string }
	schema, err := state.NewSchema[texts]()
	if err != nil {
		return false, err
	}
	var sides [2]texts
	for i, profiles := range [...][][]byte{a, b} {
		for slot, profile := range profiles {
			sides[i].Profiles[slot] = string(profile)
		}
	}
	diff := schema.Diff(&sides[0], &sides[1], shownDifferences)
	if !diff.Empty() {
		c.find(tick, fmt.Sprintf("the profiles differ at tick %d", tick), diff)
	}
	return diff.Empty(), nil
}

// play finds the first inputs that differ, and goes on to the first state that does.
func (c *comparison[S, I]) play(first, last int64) error {
	a, b := c.players[0], c.players[1]
	frames, err := state.NewSchemaLike[lockstep.Frame[I]](a.Sim().Schema())
	if err != nil {
		return err
	}
	if err := errors.Join(a.SeekTo(first), b.SeekTo(first)); err != nil {
		return err
	}
	for tick, sameInputs := first, true; ; tick++ {
		if a.Sim().Checksum() != b.Sim().Checksum() {
			c.find(tick, fmt.Sprintf("the states first differ at tick %d", tick), a.Sim().Capture().Diff(b.Sim().Capture(), shownDifferences))
			if c.illustrate {
				c.report.Findings[len(c.report.Findings)-1].Illustration = Illustrate(c.aftermath(a, last), c.aftermath(b, last))
			}
			return nil
		}
		if tick == last {
			c.report.Ticks, c.report.Checksum = last-first, fmt.Sprintf("%016x", a.Sim().Checksum())
			return nil
		}
		if err := errors.Join(a.Step(), b.Step()); err != nil {
			return err
		}
		if x, y := a.Frame(), b.Frame(); sameInputs && frames.Checksum(&x) != frames.Checksum(&y) {
			sameInputs = false
			c.find(tick+1, fmt.Sprintf("the inputs first differ at tick %d", tick+1), frames.Diff(&x, &y, shownDifferences))
		}
		if sameInputs {
			if sameInputs, err = c.compareProfiles(tick+1, a.Frame().Profiles, b.Frame().Profiles); err != nil {
				return err
			}
		}
	}
}

func (c *comparison[S, I]) aftermath(p *replay.Player[S, I], last int64) *job.Aftermath {
	r := &run[S, I]{Sim: p.Sim(), marker: c.marker, check: "diff"}
	return r.aftermath(last, p.Step)
}

// compareRecordings covers two machines that got different states from the same inputs, which one build cannot re-enact.
func (c *comparison[S, I]) compareRecordings() error {
	for i, player := range c.players {
		if player.Mismatch() == nil {
			continue
		}
		v, err := c.verify("diff", c.files[i], nil)
		if err != nil {
			return err
		}
		message := fmt.Sprintf("the states that %s recorded differ from this build's %v", c.names[i], player.Mismatch())
		if !v.Diff.Empty() {
			message += fmt.Sprintf("; at tick %d, recorded != now", v.DiffTick)
		}
		for _, change := range v.Changes {
			c.report.Warn(fmt.Sprintf("%s: %v", c.names[i], change))
		}
		c.find(player.Mismatch().Tick, message, v.Diff)
	}
	return nil
}
