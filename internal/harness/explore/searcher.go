package explore

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/fields"
	"github.com/lockstep/lockstep/internal/harness/explore/places"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/replay"
)

// searcher is one worker of a search.
type searcher[S, I any] struct {
	*player[S, I]
	job.Search
	box     Mailbox
	journal journal
	model   *fields.Model
	archive *places.Archive
	planner planner[I]
	length  choice // of a run

	roots     []*root[S, I] // by setup; nil until one is needed
	snapshots snapshots

	// Where runs start from.
	root       *root[S, I]
	from       track.Moment
	way        []track.Moment
	origin     *lockstep.Snapshot
	isAtOrigin bool

	run                run
	part               track.Runs
	trial              fields.Experiment
	stride, tickEffort int
	picks              int
	waits, nextWait    int   // in situations: the extra gap after a wait that showed nothing, and when the next is due
	credit             int64 // ticks that may go on the matches of other workers

	botCalls        int
	distrustsBot    bool
	loads, refusals int
	cannotSave      bool
	divergences     int
	suspected       []bool // by block

	yield  job.Yield
	known  map[string]bool // the signatures of faults, and what has been warned of
	sent   map[string]float64
	starts map[track.Moment]string

	stopping atomic.Bool
	status   atomic.Pointer[Status]
}

func newSearcher[S, I any](p *player[S, I], search job.Search) *searcher[S, I] {
	s := &searcher[S, I]{
		player: p, Search: search, box: Mailbox{search.Dir, search.Worker}, model: fields.New(p.reader), stride: 1, nextWait: leastWaits,
		roots: make([]*root[S, I], len(p.Setups)), snapshots: snapshots{of: map[track.Moment]*lockstep.Snapshot{}, limit: maxSnapshots},
		suspected: make([]bool, p.Blocks), known: map[string]bool{}, sent: map[string]float64{}, starts: map[track.Moment]string{},
	}
	s.archive = places.New(s.model, p.Blocks, p.Comparisons)
	p.source.Seed(search.Seed, uint64(search.Worker)<<32|uint64(search.FirstRound))
	return s
}

// How often a worker looks for its order, and for a reason to stop.
const (
	orderInterval  = time.Millisecond
	statusInterval = 100 * time.Millisecond
)

func (s *searcher[S, I]) serve() (err error) {
	debug.SetMemoryLimit(int64(s.Memory))
	debug.SetGCPercent(400)
	debug.SetMaxStack(128 << 20) // an endless recursion need not take a gigabyte to show
	s.journal.box, s.onFirst = s.box, s.journal.noteFirst
	if s.journal.file, err = os.Create(s.box.path(journalFile)); err != nil {
		return err
	}
	defer s.journal.file.Close() //nolint:errcheck // it matters only if this is never reached
	go s.keepInTouch()
	for round := s.FirstRound; ; round++ {
		var order job.Order
		for arrived := false; !arrived; time.Sleep(orderInterval) {
			if arrived, err = Collect(s.box, OrderLetter, &order); err != nil {
				return err
			}
		}
		if order.Ticks == 0 {
			return nil
		}
		if err := s.work(round, order); err != nil {
			return err
		}
		if err := Post(s.box, YieldLetter, s.yield); err != nil {
			return err
		}
	}
}

func (s *searcher[S, I]) keepInTouch() {
	for range time.Tick(statusInterval) {
		if _, err := os.Stat(s.box.path(StopLetter)); err == nil {
			s.stopping.Store(true)
		}
		if status := s.status.Swap(nil); status != nil {
			_ = Post(s.box, StatusLetter, status) // it is only for show
		}
	}
}

// A worker spends at most one part in this many on the matches of the others.
const sharingPart = 6

func (s *searcher[S, I]) work(round int, order job.Order) error {
	s.yield = job.Yield{Game: s.yield.Game, Refused: map[string]string{}}
	s.learn(order.Known)
	for _, signature := range order.Signatures {
		s.known[signature] = true
	}
	ticks, found := s.ticks, s.archive.Found
	if s.roots[0] == nil {
		if err := s.begin(); err != nil || s.yield.Stuck {
			return err
		}
	}
	for _, start := range order.Starts {
		s.start(start)
	}
	for s.credit = min(0, s.credit) + order.Ticks/sharingPart; len(order.Shared) > 0 && s.credit > 0; order.Shared = order.Shared[1:] {
		before := s.ticks
		if _, err := s.rootFor(order.Shared[0].Setup); err == nil {
			s.adopt(order.Shared[0], false)
		}
		s.credit -= s.ticks - before
	}
	for s.ticks-ticks < order.Ticks && !s.stopping.Load() {
		s.pick()
		if s.picks%16 == 0 || s.tickEffort > costlyTick {
			s.status.Store(&Status{s.ticks - ticks, s.archive.Found - found})
		}
	}
	s.status.Store(nil)
	y := &s.yield
	y.Ticks, y.Places, y.Keepers, y.Time = s.ticks-ticks, s.archive.Found-found, s.offer(round), s.watch.take()
	y.Reached, s.reached = s.reached, nil
	y.Hints, y.Steered = s.archive.Hints(), s.model.Steered()
	return nil
}

const (
	costlyTick    = 10_000 // nanoseconds
	timedEvery    = 8      // picks
	measuredEvery = 4096   // picks, after the first few
)

func (s *searcher[S, I]) pick() {
	if s.picks++; s.picks%timedEvery == 0 || s.tickEffort > costlyTick {
		s.watch.start()
	}
	before := s.ticks
	s.explore()
	s.ticks = max(s.ticks, before+1) // so that a round ends, whatever goes wrong
	if s.picks%measuredEvery == 0 || s.picks&(s.picks-1) == 0 || s.size > 1<<20 && s.picks%64 == 0 {
		s.try(func() { s.fitSnapshots(s.root.sim) }) // after a fault the state may be in no shape for it
	}
	s.watch.stop()
	if s.picks%(8*measuredEvery) == 0 || s.tickEffort > 2_000 && s.picks%measuredEvery == 0 {
		s.archive.Fit(s.Memory / 4)
	}
}

// begin makes the first match, and finds out whether there is anything to search.
func (s *searcher[S, I]) begin() (err error) {
	s.yield.Game = replay.Header{Game: s.game.Name, Version: s.game.Version, Setup: lockstep.Setup{TickRate: cmp.Or(s.game.TickRate, seats.DefaultTickRate)}}
	// The game may end the process at any point, and the replay of that needs a header.
	if err := Post(s.box, GameLetter, s.yield.Game); err != nil {
		return err
	}
	message := ""
	f := s.try(func() {
		var first *root[S, I]
		if first, err = s.rootFor(0); err != nil {
			return
		}
		if s.yield.Game, err = replay.HeaderOf(first.sim); err != nil {
			return
		}
		if s.game.Invariant != nil {
			s.checkInvariant(first.sim)
		}
		sum := s.walk(first.sim)
		if first.twin, err = s.newSim(0); err == nil && s.walk(first.twin) != sum {
			message = "two new games with the same setup differ"
		}
	})
	if f != nil {
		message = "New " + f.message
	}
	if s.yield.Stuck = message != ""; s.yield.Stuck {
		s.yield.Suspects = []job.Suspect{{Path: track.Path{Runs: track.RunsOf(make([]track.Frame, 1))}, Message: message}}
	} else if err == nil {
		s.planner = planner[I]{r: s.dice, maker: s.maker}
		s.planner.restock()
		err = Post(s.box, GameLetter, s.yield.Game)
	}
	return err
}

func (s *searcher[S, I]) rootFor(setup int) (_ *root[S, I], err error) {
	if s.roots[setup] != nil {
		return s.roots[setup], nil
	}
	r := &root[S, I]{start: track.Moment{Segment: &track.Segment{Root: setup}}}
	if setup == 0 {
		r.sim, err = s.newSim(setup)
	} else if f := s.try(func() { r.sim, err = s.newSim(setup) }); f != nil {
		err = fmt.Errorf("%s %s", report.New, f.message)
	}
	if err != nil {
		return nil, err
	}
	s.save(r.sim, &r.first)
	s.fitSnapshots(r.sim)
	s.roots[setup], s.root = r, r
	return r, nil
}

// warn gives each kind of warning once.
func (s *searcher[S, I]) warn(kind, format string, args ...any) {
	if !s.known["warning "+kind] {
		s.known["warning "+kind], s.yield.Warnings = true, append(s.yield.Warnings, fmt.Sprintf(format, args...))
	}
}
