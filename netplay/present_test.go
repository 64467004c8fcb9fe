package netplay_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/loop"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

// Two walkers go left or right at 5 pixels a tick, or 3 if they are slow, and take a step every 80 pixels.
type walkers struct{ x, walked, steps [2]int }

type footstep struct {
	slot int
	how  string
}

var walkersGame = lockstep.Game[walkers, int]{
	New: func(lockstep.Setup) (*walkers, error) { return &walkers{}, nil },
	Step: func(w *walkers, t *lockstep.Tick[int]) {
		for slot, speed := range t.Inputs {
			w.x[slot] += speed
			w.walked[slot] += max(speed, -speed)
			if w.walked[slot]/80 > w.steps[slot] {
				w.steps[slot]++
				t.Emit(footstep{slot, "plain"})
				t.EmitKeyed(slot, footstep{slot, "keyed"})
				t.EmitConfirmed(footstep{slot, "confirmed"})
			}
		}
	},
}

// walk plays a minute at a round trip of 150 ms with no input delay, and calls draw after each of the guest's frames.
func walk(t *testing.T, speeds []int, prepare, draw func(*netplay.Session[walkers, int])) *walkers {
	const length = 3600
	network, random := memnet.New(1), rand.New(rand.NewPCG(1, 1))
	host := must(netplay.Host(walkersGame, netplay.Config{Delay: netplay.NoDelay, Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: length}}, network))
	guest := must(netplay.Join(walkersGame, netplay.Config{Delay: netplay.NoDelay}, network.Link(memnet.Conditions{RTT: 150 * time.Millisecond})))
	prepare(guest)
	var held [2]int
	input := func(slot int) int {
		if random.IntN(20) == 0 {
			held[slot] = speeds[random.IntN(len(speeds))]
		}
		if host.Sim().Tick() > length-60 {
			return 0 // so that no effect is still in doubt at the end
		}
		return held[slot]
	}
	for range 2 * length {
		now := network.Advance(frame)
		_ = host.Update(now, input) // the guest is told of any fault
		err := guest.Update(now, input)
		if guest.Sim() != nil {
			draw(guest)
		}
		if errors.Is(err, netplay.ErrFinished) {
			return guest.Sim().State()
		}
	}
	t.Fatal("the match did not finish")
	return nil
}

func TestFootstepsDoNotDouble(t *testing.T) {
	for name, speeds := range map[string][]int{"never stops": {-5, -3, 3, 5}, "stops and starts": {-5, 0, 5}} {
		played, withdrawn := map[string]int{}, map[string]int{}
		end := walk(t, speeds, func(*netplay.Session[walkers, int]) {}, func(s *netplay.Session[walkers, int]) {
			for _, e := range s.Effects(nil) {
				step := e.Value.(footstep)
				if step.how == "confirmed" && e.Tick > s.Stats().Confirmed {
					t.Fatalf("%v came with tick %d confirmed", e, s.Stats().Confirmed)
				}
				if step.slot == 0 && e.Withdrawn {
					withdrawn[step.how]++
				} else if step.slot == 0 {
					played[step.how]++
				}
			}
		})
		steps := end.steps[0]
		t.Logf("a walker who %s took %d steps; played %v, withdrawn %v", name, steps, played, withdrawn)
		for how, n := range played {
			if n-withdrawn[how] != steps {
				t.Errorf("%s: %d steps stand, want %d", how, n-withdrawn[how], steps)
			}
		}
		// A step that was guessed for a walker who had stopped is wrong, and no key can help that.
		if played["plain"] <= steps || played["confirmed"] != steps || withdrawn["keyed"] > withdrawn["plain"]/2 ||
			name == "never stops" && played["keyed"] != steps {
			t.Error("those are the wrong counts")
		}
	}
}

func TestSmoothingHidesTheJumpsOfRollbacks(t *testing.T) {
	plain := loop.NewInterpolator[int](loop.Lerp[float64])
	smooth := loop.NewSmoother[int](loop.Lerp[float64], loop.Smoothing[float64]{
		Distance: func(wrong, right float64) float64 { return math.Abs(wrong - right) },
		Shift:    func(value, wrong, right, share float64) float64 { return value + (wrong-right)*share },
	})
	var last, largest [2]float64
	var rollbacks, ticks int64
	end := walk(t, []int{-5, 0, 5}, func(s *netplay.Session[walkers, int]) {
		s.OnRollback(func(n int) {
			rollbacks, ticks = rollbacks+1, ticks+int64(n)
			smooth.Rewind(n)
		})
		s.AfterTick(func(w *walkers) {
			plain.Begin()
			smooth.Begin()
			for slot, x := range w.x {
				plain.Set(slot, float64(x))
				smooth.Set(slot, float64(x))
			}
		})
	}, func(s *netplay.Session[walkers, int]) {
		for i, at := range []func(int, float64) (loop.Sample[int, float64], bool){plain.At, smooth.At} {
			other, _ := at(0, s.Fraction())
			if s.Sim().Tick() > 60 { // the clocks jump into step at the start
				largest[i] = max(largest[i], math.Abs(other.Value-last[i]))
			}
			last[i] = other.Value
		}
		want, _ := plain.At(1, s.Fraction())
		if own, _ := smooth.At(1, s.Fraction()); own != want {
			t.Fatalf("the guest's own walker is drawn at %v, want %v", own, want)
		}
		if stats := s.Stats(); stats.Rollbacks != rollbacks || stats.RollbackTicks != ticks {
			t.Fatalf("told of %d rollbacks of %d ticks, with %+v", rollbacks, ticks, stats)
		}
	})
	t.Logf("the largest move in one frame is %.1f pixels, and %.1f with smoothing", largest[0], largest[1])
	if largest[1] > largest[0]/3 || last[1] != float64(end.x[0]) {
		t.Errorf("the smoothed walker ends at %v, and the real one at %v", last[1], end.x[0])
	}
}
