package scope

import (
	"container/heap"
	"image"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/vet/testdata/scope/lib"
)

type actor interface{ act() int64 }

type (
	wolf   struct{}
	ghost  struct{}
	oracle struct{}
	queue  struct {
		heap.Interface
		*world
	}
)

func (wolf) act() int64          { return rand.Int64() } // want global-rand
func (ghost) act() int64         { return rand.Int64() }
func (oracle) Answer() int64     { return rand.Int64() }     // want global-rand
func (queue) Less(int, int) bool { return rand.Int64() > 0 } // want global-rand

func (q queue) Swap(int, int) { q.n++ }

type world struct {
	n             int64
	actors        []actor
	onHit, onDraw func()
}

func init() { lib.Register(func() int64 { return rand.Int64() }) } // want global-rand

func NewGame() lockstep.Game[world, bool] {
	game := lockstep.Game[world, bool]{New: newWorld, Draw: draw, Bot: func(*world, int, *rand.Rand) bool { return rand.Int64() > 0 }}
	game.Step = (*world).step
	return game
}

func newWorld(lockstep.Setup) (*world, error) {
	w := &world{actors: []actor{wolf{}}}
	w.onHit = func() { w.n = rand.Int64() } // want global-rand
	w.onDraw = func() { w.n = rand.Int64() }
	return w, nil
}

func (w *world) step(*lockstep.Tick[bool]) {
	w.onHit()
	w.n = w.actors[0].act() + lib.Run() + lib.Ask(oracle{}) + lib.Apply(lib.Stamp)
	heap.Init(queue{world: w})
}

func draw(w *world) image.Image {
	w.onDraw()
	w.n = actor(ghost{}).act() + lib.Apply(func() int64 { return rand.Int64() })
	return nil
}
