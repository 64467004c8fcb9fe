package statebench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/paged"
)

// ticks times what a session does after each tick, beside a peer. Each line includes the change, which is timed alone too.
func ticks[T any](b *testing.B, v *T, change func(), peer string, peerWork func()) {
	s := schemaOf[T](b)
	h := toolbox.Of(s).NewHistory()
	save := func() {
		change()
		h.Insert(h.Len(), v)
		h.Delete(0, max(0, h.Len()-8))
	}
	timed(b, "change", change)
	timed(b, "save", save)
	timed(b, "checksum", func() { change(); sink = s.Checksum(v) })
	timed(b, "both", func() {
		change()
		sink = h.InsertAndChecksum(h.Len(), v)
		h.Delete(0, max(0, h.Len()-8))
	})
	timed(b, "rollback", func() { h.Restore(h.Len() - 1); change() })
	timed(b, peer, func() { change(); peerWork() })
}

func BenchmarkTickGraph(b *testing.B) {
	for _, kind := range []string{"still", "moving", "spawning"} {
		b.Run(kind, func(b *testing.B) {
			atEachScale(b, func(b *testing.B, scale int) {
				a, r := newArmy(scale), rand.New(rand.NewPCG(3, 4))
				ticks(b, a, func() {
					for i := 0; kind != "still" && i < len(a.Units); i++ {
						a.Units[i].X++
					}
					if i := r.IntN(len(a.Units)) | 1; kind == "spawning" {
						old := a.Units[i]
						delete(a.ByID, old.ID)
						u := &unit{ID: old.ID + len(a.Units), Name: "scout", Leader: old.Leader, Path: make([]int32, 6)}
						a.Units[i], a.ByID[u.ID] = u, u
					}
				}, "clone", func() { sink = uint64(len(a.clone().Units)) })
			})
		})
	}
}

func BenchmarkTickPaged(b *testing.B) {
	values, _ := megabytes(100, someFloats)
	cells, kept, r := paged.NewArray[floats](len(values)), slices.Clone(values), rand.New(rand.NewPCG(3, 4))
	copy(cells.Write(0, cells.Len()), values)
	ticks(b, cells, func() {
		for range 100 {
			cells.Edit(r.IntN(cells.Len())).X++
		}
	}, "copy", func() { copy(kept, values) })
}

func BenchmarkTickTileMap(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		tiles, r := map[[2]int32]uint8{}, rand.New(rand.NewPCG(3, 4))
		for i := range int32(256 * 256 * scale) {
			tiles[[2]int32{i % 256, i / 256}] = 1
		}
		ticks(b, &tiles, func() { tiles[[2]int32{r.Int32N(256), r.Int32N(256)}]++ }, "clone", func() { sink = uint64(len(maps.Clone(tiles))) })
	})
}

type actor interface {
	act()
	clone() actor
}

type (
	walker  struct{ x, y, speed float32 }
	shooter struct {
		reload int
		name   string
	}
)

func (w *walker) act()          { w.x += w.speed }
func (w *walker) clone() actor  { return new(*w) }
func (s *shooter) act()         { s.reload++ }
func (s *shooter) clone() actor { return new(*s) }

func BenchmarkTickInterfaces(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		var actors, kept []actor
		for i := range 5000 * scale {
			actors = append(actors, &walker{y: 2, speed: 1}, &shooter{name: fmt.Sprint("tower", i)})
		}
		ticks(b, &actors, func() {
			for _, a := range actors {
				a.act()
			}
			actors[0] = &walker{}
		}, "clone", func() {
			kept = make([]actor, len(actors))
			for i, a := range actors {
				kept[i] = a.clone()
			}
		})
	})
}

// The columns of an ECS: one changes on every tick, and the others seldom.
func BenchmarkTickColumns(b *testing.B) {
	atEachScale(b, func(b *testing.B, scale int) {
		type columns struct {
			Position, Velocity [][2]float32
			Health             []padded
			Name               []string
		}
		n := 10_000 * scale
		c := &columns{make([][2]float32, n), make([][2]float32, n), make([]padded, n), slices.Repeat([]string{"scout"}, n)}
		ticks(b, c, func() {
			for i := range c.Position {
				c.Position[i][0] += float32(i)
			}
			c.Health[n/2].HP++
		}, "clone", func() {
			kept := columns{slices.Clone(c.Position), slices.Clone(c.Velocity), slices.Clone(c.Health), slices.Clone(c.Name)}
			sink = uint64(len(kept.Position) + len(kept.Velocity) + len(kept.Health) + len(kept.Name))
		})
	})
}
