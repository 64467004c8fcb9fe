package inspect

import (
	"slices"
	"sync"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
	"github.com/lockstep/lockstep/state/harness"
)

// A moment is one tick of a run.
type moment struct {
	file     string
	tick     int64
	shown    *talk.Shown
	captures [2][]byte // of the tick, and of the one before if there is one
	note     string

	mu           sync.Mutex // for the trees
	tree, before *harness.Tree
}

// moments keeps the last two: the one that each panel asks about, and the one that the page loads ahead.
type moments struct {
	mu   sync.Mutex
	last [2]*moment
}

func (r *run) at(tick int64) (*moment, error) {
	file, _, err := r.source(tick)
	if err != nil {
		return nil, err
	}
	r.moments.mu.Lock()
	defer r.moments.mu.Unlock()
	for _, m := range r.moments.last {
		if m != nil && m.tick == tick && m.file == file {
			return m, nil
		}
	}
	m, err := r.show(r.viewer, file, tick)
	if err == nil {
		r.moments.last = [2]*moment{m, r.moments.last[0]}
	}
	return m, err
}

func (r *run) show(w *worker, file string, tick int64) (*moment, error) {
	a, err := w.ask(talk.Question{File: file, Show: &tick})
	if err == nil && r.contradicts(tick, a.Shown.Checksum) && !r.triedNoLoads.Swap(true) {
		r.noLoads.Store(true)
		a, err = w.ask(talk.Question{File: file, Show: &tick})
		r.noLoads.Store(err == nil && !r.contradicts(tick, a.Shown.Checksum)) // or else it only costs time
	}
	if err != nil {
		return nil, err
	}
	m := &moment{file: file, tick: tick, shown: a.Shown, captures: a.Blobs}
	for i, probe := range m.shown.Probes {
		m.shown.Probes[i].File = report.ShortPath(probe.File)
	}
	if r.stored != nil && tick == r.File.Desync.Tick {
		m.useStored(r.stored.State, r.stored.Checksum)
	} else if r.contradicts(tick, m.shown.Checksum) {
		m.note = "This tick came out differently when it was played again, so the game is not deterministic. lockstep why finds the cause."
	}
	if m.tree, err = harness.NewTree(m.captures[0]); err == nil && len(m.captures[1]) > 0 {
		m.before, err = harness.NewTree(m.captures[1])
	}
	return m, err
}

// contradicts reports whether the survey had another state at a tick.
func (r *run) contradicts(tick int64, checksum uint64) bool {
	ticks, i := r.now().ticks, tick-r.File.FirstTick
	return i < int64(len(ticks)) && ticks[i].Checksum != checksum
}

// useStored shows what a player had in place of what is played here, which need not go wrong in the same way.
func (m *moment) useStored(stored *state.Capture, checksum uint64) {
	switch {
	case checksum == m.shown.Checksum:
	case stored == nil:
		m.note = "The file lacks this side's state, and the match goes differently here."
	default:
		m.captures[0], m.note = stored.Bytes(), "The fields are those that this side had. The picture is of the match as it plays here, which differs."
	}
}

const maxDifferences = 300

func diffOf(a, b []byte) (state.Diff, error) {
	if len(a) == 0 || slices.Equal(a, b) {
		return state.Diff{}, nil
	}
	first, err := state.ParseCapture(a)
	if err != nil {
		return state.Diff{}, err
	}
	second, err := state.ParseCapture(b)
	if err != nil {
		return state.Diff{}, err
	}
	return first.Diff(second, maxDifferences), nil
}
