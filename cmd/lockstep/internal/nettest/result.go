package nettest

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// Result is how a match went. Its JSON is the command's.
type Result struct {
	*report.Report
	Findings []Finding `json:"findings"`
	// Checksums has each player's at the end, or at the tick of a desync. It is empty for one who never started.
	Checksums []string `json:"checksums"`
	Rollbacks int64    `json:"rollbacks"` // of all players
	Stalls    int64    `json:"stalls"`
	// These are what the first player sent while the match ran.
	PayloadBytesPerTick float64 `json:"payload_bytes_per_tick"`
	WireBytesPerTick    float64 `json:"wire_bytes_per_tick"`
}

// Finding is a finding that may have a desync file.
type Finding struct {
	report.Finding
	DesyncFile string `json:"desync_file,omitempty"`
}

const shownDifferences = 8

func (p *play) judge() (*Result, error) {
	first := p.players[0].account
	r := &Result{Report: &report.Report{Game: first.Game, Ticks: first.Stats.Confirmed, Unseen: first.Unseen}, Findings: []Finding{}}
	for i, each := range p.players {
		if crash, crashed := errors.AsType[*job.Crash](each.err); crashed {
			crash.Stack = slices.DeleteFunc(crash.Stack, report.InHarness)
			r.add(p, crash.Finding(), "")
		} else if each.err != nil && !each.killed {
			return nil, fmt.Errorf("player %d on %s: %w", i, each.Name, each.err)
		}
		p.tally(r, each)
	}
	if p.desync != nil {
		if err := p.reportDesync(r); err != nil {
			return nil, fmt.Errorf("the players desynced at tick %d, and the file cannot be kept: %w", p.desync.Tick, err)
		}
	}
	for i, each := range p.players {
		if len(r.Findings) == 0 && !each.account.Finished && !each.stopped {
			r.add(p, report.Finding{
				Check: report.Nettest, Tick: each.account.Stats.Confirmed, Message: fmt.Sprintf("player %d on %s did not finish: %s", i, each.Name, each.account.Ending),
			}, "")
		}
	}
	if len(r.Findings) == 0 && slices.ContainsFunc(p.players, func(each *player) bool { return !each.account.Finished }) {
		return nil, errors.New("the match was stopped, and no player said why; run it again")
	}
	if r.Ticks > 0 {
		perTick := func(bytes int64) float64 { return math.Round(10*float64(bytes)/float64(r.Ticks)) / 10 }
		r.Checksum, r.PayloadBytesPerTick, r.WireBytesPerTick = r.Checksums[0], perTick(first.Payload), perTick(p.wireBytes)
	}
	r.Summary = fmt.Sprintf("ok %s: %s in sync for %s, checksum %s\n%s, %s; one player sent %.1f bytes a tick, %.1f on the wire",
		r.Game, report.Count(len(p.players), "player"), report.Count(r.Ticks, "tick"), r.Checksum,
		report.Count(r.Rollbacks, "rollback"), report.Count(r.Stalls, "stall"), r.PayloadBytesPerTick, r.WireBytesPerTick)
	return r, nil
}

// add lists a finding, unless another player has had the same.
func (r *Result) add(p *play, f report.Finding, desyncFile string) {
	if !slices.ContainsFunc(r.Findings, func(other Finding) bool { return other.Message == f.Message }) {
		f.Seed = p.Setup.Seed
		r.Findings = append(r.Findings, Finding{f, desyncFile})
	}
}

func (p *play) tally(r *Result, each *player) {
	a := &each.account
	row := report.Target{Name: each.Name, How: each.How, Result: "stopped"}
	if a.Stats.Confirmed > 0 {
		row.Checksum = fmt.Sprintf("%016x", a.Checksum)
	}
	switch {
	case a.Mismatch:
		row.Result = "refused"
		r.add(p, report.Finding{Check: report.Handshake, Message: strings.TrimPrefix(a.Ending, "netplay: ")}, "")
	case a.Finished:
		row.Result = "finished"
	case p.desync != nil:
		for _, side := range p.desync.Sides {
			if side.Players&a.Slots != 0 {
				row.Checksum, row.Result = fmt.Sprintf("%016x", side.Checksum), "desync"
			}
		}
	}
	if a.Replay != "" {
		r.add(p, report.Finding{
			Check: report.Replay, Tick: a.ReplayTick, Message: "the players agree, but their replay does not verify: " + a.Replay,
			Advice: "Some state outlives a match or a rollback. lockstep why finds it.",
		}, "")
	}
	for _, problem := range a.Problems {
		r.add(p, report.Finding{Check: report.Nettest, Message: problem}, "")
	}
	r.Targets, r.Checksums = append(r.Targets, row), append(r.Checksums, row.Checksum)
	r.Rollbacks, r.Stalls = r.Rollbacks+a.Stats.Rollbacks, r.Stalls+a.Stats.Stalls
}

func (p *play) reportDesync(r *Result) (err error) {
	dir := p.DesyncDir
	if dir == "" {
		if dir, err = os.MkdirTemp("", "lockstep-desyncs-"); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(dir, fmt.Sprintf("desync-tick%d-*.replay", p.desync.Tick))
	if err != nil {
		return err
	}
	_, err = file.Write(p.desyncFile)
	a, b := p.desync.Sides[0], p.desync.Sides[1]
	f := report.Finding{
		Check: report.Desync, Tick: p.desync.Tick, Message: fmt.Sprintf("%s and %s differ at tick %d", describe(a), describe(b), p.desync.Tick),
		Advice: "Both states and the inputs are in " + file.Name(),
	}
	if a.State != nil && b.State != nil {
		f.SetDiff(a.State.Diff(b.State, shownDifferences))
	}
	r.add(p, f, file.Name())
	return errors.Join(err, file.Close())
}

func describe(side replay.Side) string {
	return fmt.Sprintf("slots %v on %s", side.Players, side.Build.Arch)
}
