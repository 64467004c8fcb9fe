package trial

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

// unreadInputs starts the message of a peer whose input type is another. Every release writes it so.
const unreadInputs = "the inputs cannot be read: "

// keyframeBudget is how many bytes of states another version is asked for.
const keyframeBudget = 64 << 20

// compareVersions takes over where checksums say nothing, because a peer's state or input has another layout.
// The peer records a match of its bots, which every release can do, and this build re-runs that.
// It returns the result for the table of targets, or "" to let the verdict stand.
func (t *trial[S, I]) compareVersions(ref *reference[S, I], peer job.Peer, verdict *job.Verdict) (string, error) {
	otherInputs := verdict.Stopped != nil && strings.HasPrefix(verdict.Stopped.Message, unreadInputs)
	if !peer.OtherVersion || !otherInputs && !verdict.Diverged {
		return "", nil
	}
	if !otherInputs {
		capture, err := state.ParseCapture(verdict.Capture)
		if err != nil {
			return "", err
		}
		if changes := toolbox.Of(ref.schema).ChangesSince(capture); !changes.Shifted && !changes.Tables {
			return "", nil
		}
	}
	dir, err := os.MkdirTemp(peer.Temp, "version")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover there harms nothing
	file, err := t.recordOn(ref, peer, filepath.Join(dir, "replay"))
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it is only read
	if _, converts := t.game.OldInputs[file.Version]; otherInputs && !converts {
		verdict.Stopped.Advice = fmt.Sprintf("The input type has changed. Give the Game a new Version, and OldInputs[%q] to read that build's replays.", file.Version)
		return "", nil
	}
	played, err := t.verify(peer.Name, file, nil)
	if err != nil {
		return "", err
	}
	return t.judgeVersion(peer, file, played), nil
}

func (t *trial[S, I]) recordOn(ref *reference[S, I], peer job.Peer, path string) (*replay.File, error) {
	ticks, size := int64(len(ref.frames)), int64(0)
	for _, c := range ref.captures[ref.first:] {
		size = max(size, int64(len(c.Bytes())))
	}
	rate := int64(cmp.Or(ref.game.TickRate, seats.DefaultTickRate))
	every := time.Duration(ticks*size/keyframeBudget*1000/rate+1) * time.Millisecond
	request := job.Record{
		Ticks: ticks, Seed: ref.setup.Seed, Players: ref.setup.Players, Level: ref.setup.Level, Output: path,
		Config: replay.Config{Checksums: replay.AllChecksums, KeyframeEvery: every},
	}
	_, err := peer.Run(context.Background(), job.Request{Timeout: t.timeout, Replay: &job.Replay{Record: &request}}, job.Watch{Progress: t.marker.Relay})
	if err != nil {
		return nil, err
	}
	return replay.Open(path)
}

func (t *trial[S, I]) judgeVersion(peer job.Peer, file *replay.File, v *replay.Verdict) string {
	changes := strings.Join(v.Layout[:min(len(v.Layout), shownDifferences)], "; ")
	if changes == "" {
		changes = "it has another input type"
	}
	if v.Status == replay.Verified || v.Status == replay.LayoutChanged {
		note := fmt.Sprintf("the layout differs %s, but a match of its bots plays the same: %s", peer.Where, changes)
		for _, what := range v.Unchecked {
			note += "; not checked: " + what
		}
		if !slices.Contains(t.report.Notes, note) {
			t.report.Notes = append(t.report.Notes, note)
		}
		if file.Version == t.game.Version {
			t.report.Warn(fmt.Sprintf("the Version is the same %s, but the two builds cannot play together; give the Game a new one", peer.Where))
		}
		return "same play, other layout"
	}
	f := report.Finding{Check: peer.Name, Seed: file.Setup.Seed, Tick: v.Tick, Advice: peer.Why + " The layout differs too: " + changes + "."}
	if f.Message, _, _ = strings.Cut(v.String(), "\n"); v.Diff.Empty() {
		f.Message = fmt.Sprintf("in a match that was recorded %s, %s", peer.Where, f.Message)
	} else {
		f.Tick = v.DiffTick
		f.Message = fmt.Sprintf("the play has changed, and not only the layout: the same inputs give another state %s %v", peer.Where, v.Mismatch)
	}
	for i, d := range v.Diff.Differences { // this build comes first, as in every other finding
		v.Diff.Differences[i].A, v.Diff.Differences[i].B = d.B, d.A
	}
	f.SetDiff(v.Diff)
	t.report.Findings = append(t.report.Findings, f)
	return fmt.Sprintf("differs at tick %d", f.Tick)
}
