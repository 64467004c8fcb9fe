package inspect

import (
	"errors"
	"sync"
	"time"

	"github.com/lockstep/lockstep/state"
)

// pairKind says why two runs are compared.
type pairKind string

const (
	filePair   pairKind = "files" // two replays, two CPUs or the sides of a desync
	editPair   pairKind = "edit"
	whatIfPair pairKind = "whatif"
)

// A pair looks for the first tick at which two runs differ, as their surveys go on.
type pair struct {
	a, b *run

	mu sync.Mutex
	pairStatus
}

type pairStatus struct {
	Kind   pairKind          `json:"kind"`
	A      int               `json:"a"`
	B      int               `json:"b"`
	Same   int64             `json:"same"`   // the last tick up to which they are known to agree
	First  *int64            `json:"first"`  // the first that differs
	Field  *state.Difference `json:"field"`  // at that tick
	Inputs *int64            `json:"inputs"` // the first tick whose inputs differ, if that is not later
	Done   bool              `json:"done"`
}

const pairPoll = 20 * time.Millisecond

func newPair(kind pairKind, a, b *run) *pair {
	first := max(a.File.FirstTick, b.File.FirstTick)
	p := &pair{a: a, b: b, pairStatus: pairStatus{Kind: kind, A: a.id, B: b.id, Same: first - 1}}
	go p.follow(p.pairStatus)
	return p
}

func (p *pair) status() pairStatus {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pairStatus
}

func (p *pair) follow(s pairStatus) {
	for !s.Done && p.a.ctx.Err() == nil && p.b.ctx.Err() == nil {
		if s.First == nil {
			p.compare(&s)
		}
		if s.First != nil {
			diff, err := p.diffAside(*s.First)
			if s.Done = !errors.Is(err, errPending); len(diff.Differences) > 0 {
				s.Field = &diff.Differences[0]
			}
		}
		p.mu.Lock()
		p.pairStatus = s
		p.mu.Unlock()
		time.Sleep(pairPoll)
	}
}

func (p *pair) compare(s *pairStatus) {
	a, b := p.a.now(), p.b.now()
	start := max(p.a.File.FirstTick, p.b.File.FirstTick)
	for ; ; s.Same++ {
		tick := s.Same + 1
		i, j := tick-p.a.File.FirstTick, tick-p.b.File.FirstTick
		aHas, bHas := i < int64(len(a.ticks)), j < int64(len(b.ticks))
		if !aHas || !bHas {
			s.Done = !aHas && a.done || !bHas && b.done
			return
		}
		if s.Inputs == nil && tick > start && a.ticks[i].Inputs != b.ticks[j].Inputs {
			s.Inputs = &tick
		}
		if a.ticks[i].Checksum != b.ticks[j].Checksum {
			s.First = &tick
			return
		}
	}
}

// diffAside leaves the processes that show the present tick where they are.
func (p *pair) diffAside(tick int64) (state.Diff, error) {
	var captures [2][]byte
	for i, r := range []*run{p.a, p.b} {
		file, _, err := r.source(tick)
		if err != nil {
			return state.Diff{}, err
		}
		var m *moment
		if err := r.borrow(r.ctx, tick, func(w *worker) int64 {
			m, err = r.show(w, file, tick)
			return tick
		}); err != nil {
			return state.Diff{}, err
		}
		if err != nil {
			return state.Diff{}, err
		}
		captures[i] = m.captures[0]
	}
	return diffOf(captures[0], captures[1])
}
