package physics

import (
	"cmp"
	"runtime"

	"github.com/lockstep/lockstep/physics/internal/cards"
	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// scratch is a step's working memory. Each step writes what it reads, so it may be zero or left from any other step.
type scratch struct {
	dt      float32
	movers  []uint32 // the active bodies
	numbers []uint32 // for each active body, its index in movers
	found   []uint32

	cards     cards.Deck       // for each plain shape of an active body
	hulls     []geom.Hull      // for their other shapes
	visits    []visit          // for each pair
	begun     []solver.Contact // likewise
	edits     tableEdits
	live      []uint32 // the indexes of the contacts to solve
	rechecked bool     // those may include some of sleeping bodies
	jointKeys []uint64
	islands   islands
	sunk      []bool // for each mover
	stops     []bulletStop
	solver    solver.Solver
	walk      walkScratch

	crew    *crew.Crew // made by the first step that has helpers
	loop    crew.Loop[World]
	workers []worker
}

// worker is the part of scratch that each goroutine has to itself.
type worker struct {
	found     []uint32
	pieces    []uint32 // of a one-way surface
	newPairs  []pair
	escapes   []uint32 // shapes that have new loose bounds
	crossings []crossing
	sawRest   bool
	_         [64]byte // keeps two workers out of one cache line
}

const (
	minStep, maxStep = 1e-4, 1
	defaultSubsteps  = 4
)

// The fewest of each that are worth passing to another core.
const (
	bodyGrain  = 64
	pairGrain  = 64
	queryGrain = 16
)

// Step advances the world by dt seconds, which should be the same every time. It costs what the bodies that are
// awake cost, and allocates only while the world grows beyond its largest size so far.
func (w *World) Step(dt float32) error { return w.StepParallel(dt, 1) }

// StepParallel is Step on up to a number of goroutines, where 0 means one for each core. The results have the same
// bits for any number. The extra goroutines keep their cores busy for the whole step, and end soon after it.
func (w *World) StepParallel(dt float32, workers int) error {
	var c checker
	c.require(workers >= 0, "the number of workers is negative; pass 0 for one on each core")
	if c.between("the time step", dt, minStep, maxStep); c.err != nil {
		return c.err
	}
	s, stored := &w.scratch, &w.stored
	stored.Events, stored.Pending = append(stored.Events[:0], stored.Pending...), stored.Pending[:0]
	s.solver.Substeps = int(cmp.Or(stored.Settings.Substeps, defaultSubsteps))
	s.solver.Substep, s.solver.BounceSpeed = float32(dt/float32(s.solver.Substeps)), stored.Settings.bounceSpeed()
	s.dt, stored.Substep = dt, s.solver.Substep
	w.contacts.closeGaps(&s.edits)
	if w.listMovers(); len(s.movers) == 0 && len(w.broad.moved) == 0 {
		w.newcomers = w.newcomers[:0]
		return nil
	}
	if w.startWorkers(workers) {
		defer s.crew.Stop()
	}
	visited := len(w.newcomers)
	w.updatePairs()
	w.findContacts()
	w.updateSleep(visited)
	w.loadSolver()
	s.solver.Solve()
	w.reportTouches()
	w.moveBodies()
	w.reportCrossings()
	return nil
}

// startWorkers reports whether there are helpers.
func (w *World) startWorkers(workers int) bool {
	s := &w.scratch
	if len(s.movers) < 4*bodyGrain {
		workers = 1
	}
	if workers != 1 {
		//lockstep:allow environment any number of workers gives the same bits
		workers = min(cmp.Or(workers, crew.MaxWorkers), crew.MaxWorkers, runtime.GOMAXPROCS(0))
	}
	s.workers, s.solver.Crew = solver.Resize(s.workers, workers), nil
	if workers > 1 {
		if s.crew == nil {
			s.crew = new(crew.Crew)
		}
		s.crew.Start(workers)
		s.solver.Crew = s.crew
	}
	return workers > 1
}

func (w *World) share(items, grain int, method func(*World, crew.Span)) {
	w.scratch.loop.Run(w.scratch.solver.Crew, items, grain, w, method)
}
