package check_test

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/parallel"
)

type furrow struct {
	wet   bool
	depth float32
}

type farm struct {
	soil *paged.Array[furrow]
	kept *furrow
}

func farmGame(step func(*farm, int64)) lockstep.Game[farm, bool] {
	return lockstep.Game[farm, bool]{
		New: func(lockstep.Setup) (*farm, error) { return &farm{soil: paged.NewArray[furrow](5000)}, nil },
		Step: func(f *farm, t *lockstep.Tick[bool]) {
			f.soil.Edit(int(t.Number)).wet = t.Inputs[0]
			step(f, t.Number)
		},
	}
}

func TestAGameThatTellsItsPagedArrayPasses(t *testing.T) {
	t.Parallel()
	check.RunWith(t, farmGame(func(f *farm, tick int64) {
		parallel.For(parallel.Loop{Items: 50, ChunkSize: 4}, func(c parallel.Chunk) {
			for i := c.Start; i < c.End; i++ {
				f.soil.Edit(i * int(tick)).depth += 0.5
			}
		})
	}), check.Config{Ticks: 60})
}

func TestAWriteRoundAPagedArrayIsAFinding(t *testing.T) {
	t.Parallel()
	stray := func(f *farm) { f.soil.Read(4000, 4010)[3].depth = 2 }
	drawn, played := farmGame(func(*farm, int64) {}), farmGame(func(*farm, int64) {})
	drawn.Draw = func(f *farm) image.Image { stray(f); return nil }
	played.Bot = func(f *farm, _ int, _ *rand.Rand) bool { stray(f); return true }
	for want, game := range map[string]lockstep.Game[farm, bool]{
		"Step writes to a paged array without telling it at tick 7": farmGame(func(f *farm, tick int64) {
			if tick == 7 {
				stray(f)
			}
		}),
		"Step writes to a paged array without telling it at tick 2": farmGame(func(f *farm, _ int64) {
			if f.kept == nil {
				f.kept = f.soil.Edit(4003)
			} else {
				f.kept.depth = 2
			}
		}),
		"Draw writes to a paged array": drawn,
		"Bot writes to a paged array":  played,
	} {
		f := &failing{TB: t}
		check.RunWith(f, game, check.Config{Ticks: 60})
		if !strings.Contains(f.text, want) || !strings.Contains(f.text, "soil[4003].depth  0 != 2") {
			t.Errorf("want %q, got %s", want, f.text)
		}
	}
}
