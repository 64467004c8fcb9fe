package sand

import (
	"bytes"
	"image"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

type sim = lockstep.Sim[World, Input]

func start(t testing.TB, level string) *sim {
	t.Helper()
	s, err := lockstep.NewSim(Game, lockstep.Setup{Seed: 1, Level: []byte(level)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t testing.TB, s *sim, ticks int, first ...Input) {
	t.Helper()
	for range ticks {
		if err := s.Step(first...); err != nil {
			t.Fatal(err)
		}
		first = nil
	}
}

// census returns how many cells a material has, and their mean depth.
func census(w *World, m Material) (count, depth int) {
	for i, c := range &w.Cells {
		if c.Material() == m {
			count, depth = count+1, depth+i/Size
		}
	}
	return count, depth / max(count, 1)
}

func TestMaterialsSettleByWeightAndNoneIsLost(t *testing.T) {
	s := start(t, "empty")
	w := s.State()
	w.tank(200, 400, 250, Size, Stone, Air)
	for i, m := range []Material{Sand, Water, Oil} {
		w.box(206, 440+20*int16(i), 244, 460+20*int16(i), m)
	}
	run(t, s, 400)
	above := 0
	for _, m := range []Material{Oil, Water, Sand} {
		count, depth := census(w, m)
		if count != 38*20 || depth < above+15 {
			t.Errorf("%d cells of %v at depth %d, under something at %d", count, m, depth, above)
		}
		above = depth
	}
}

func TestBarrelsExplodeInAChainUnlessFireproof(t *testing.T) {
	for toggle, left := range map[Switch]int{0: 1, Fireproof: 6} {
		s := start(t, "empty")
		for _, x := range []int16{20, 60, 100, 140, 180, 400} {
			run(t, s, 1, Input{Down: true, Tool: Keg, To: Point{x, 500}})
		}
		run(t, s, 120, Input{Down: true, Tool: Fire, Radius: 4, From: Point{11, 505}, To: Point{11, 505}, Toggle: toggle})
		cells, _ := census(s.State(), Keg)
		if got := len(s.State().Barrels); got != left || len(s.Effects(nil)) != 6-left || cells != left*barrelWidth*barrelHeight {
			t.Errorf("with switches %d, %d barrels of %d cells are left", toggle, got, cells)
		}
	}
}

func TestFireEatsWoodAndOil(t *testing.T) {
	s := start(t, "empty")
	s.State().tank(200, 480, 240, 511, Wood, Oil)
	run(t, s, 700, Input{Down: true, Tool: Fire, Radius: 6, From: Point{200, 500}, To: Point{220, 490}})
	wood, _ := census(s.State(), Wood)
	if oil, _ := census(s.State(), Oil); wood+oil > 150 {
		t.Errorf("%d cells of wood and %d of oil are left", wood, oil)
	}
}

func TestAnyInputIsSafeAndTheWallsHold(t *testing.T) {
	s, dice := start(t, ""), rand.New(rand.NewPCG(1, 2))
	point := func() Point { return Point{int16(dice.Uint32()) >> dice.IntN(8), int16(dice.Uint32()) >> dice.IntN(8)} }
	for range 150 {
		run(t, s, 1, Input{true, Material(dice.IntN(12)), uint8(dice.Uint32()), point(), point(), Switch(dice.Uint32())})
	}
	if walls, _ := census(s.State(), wall); walls != 4*(Size-1) {
		t.Errorf("%d walls", walls)
	}
}

func TestAnyNumberOfWorkersGivesTheSameBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	sums := map[uint64]bool{}
	for _, workers := range []int{1, 2, 16} {
		runtime.GOMAXPROCS(workers)
		s := start(t, "chaos")
		run(t, s, 80)
		sums[s.Checksum()] = true
	}
	if len(sums) != 1 {
		t.Errorf("checksums: %v", sums)
	}
}

func TestASaveInTheMiddleOfABlazePlaysOn(t *testing.T) {
	saved, loaded := start(t, "chaos"), start(t, "empty")
	run(t, saved, 70)
	data, err := saved.Marshal()
	if err == nil {
		err = loaded.Unmarshal(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	run(t, saved, 20)
	if run(t, loaded, 20); !bytes.Equal(draw(saved.State()).(*image.RGBA).Pix, draw(loaded.State()).(*image.RGBA).Pix) {
		t.Error("the loaded world has gone another way")
	}
}

func TestTheBenchmarkReplayVerifies(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays 1,200 busy ticks")
	}
	file, err := replay.Open("chaos.replay")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	if verdict, err := replay.Verify(t.Context(), Game, file, replay.VerifyConfig{}); err != nil || !verdict.OK() {
		t.Error(verdict, err)
	}
}

// Run it with -cpu 1,2.
func BenchmarkChaos(b *testing.B) {
	const ticks = 300
	s, moved := start(b, "chaos"), 0
	var beginning lockstep.Snapshot
	s.Save(&beginning)
	for b.Loop() {
		if run(b, s, 1); s.Tick() == ticks {
			s.Restore(&beginning)
		}
		moved += int(s.State().Moved)
	}
	b.ReportMetric(float64(moved)/float64(b.N), "moved/op")
}

func TestABarrelVanishesOnlyAtADrainThatIsListed(t *testing.T) {
	for _, offset := range []int16{0, 25} {
		s := start(t, "workshop")
		drains, before := s.State().Drains(), len(s.State().Barrels)
		if len(drains) != 1 {
			t.Fatalf("the workshop has the drains %v", drains)
		}
		run(t, s, 60, Input{Down: true, Tool: Keg, To: drains[0].At.plus(offset, -30)})
		if vanished := len(s.State().Barrels) == before; vanished != (offset == 0) {
			t.Errorf("%d cells from the drain, the barrel vanished: %v", offset, vanished)
		}
	}
}
