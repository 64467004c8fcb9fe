package lockstep_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
)

// A stage runs ticks whose input spells out their effects: a letter is a key, ! waits to be confirmed, and . is plain.
type stage struct {
	*testing.T
	*lockstep.Sim[int, string]
	history *lockstep.History[int, string]
}

type cues = map[int64]string

func newStage(t *testing.T) stage {
	sim := start(t, lockstep.Game[int, string]{
		New: func(lockstep.Setup) (*int, error) { return new(int), nil },
		Step: func(_ *int, t *lockstep.Tick[string]) {
			for _, cue := range t.Inputs[0] {
				switch cue {
				case '!':
					t.EmitConfirmed("!")
				case '.':
					t.Emit(".")
				default:
					t.EmitKeyed(cue, fmt.Sprintf("%c%d", cue, t.Number))
				}
			}
		},
	}, lockstep.Setup{})
	s := stage{t, sim, sim.NewHistory()}
	s.history.Save()
	return s
}

// play runs from one tick to another, and checks the effects' values. A withdrawn one has a minus sign.
func (s stage) play(from, to int64, script cues, want string) {
	s.Helper()
	s.history.Restore(from)
	for s.Tick() < to {
		if err := s.Step(script[s.Tick()+1]); err != nil {
			s.Fatal(err)
		}
		s.history.Save()
	}
	var got []string
	for _, e := range s.Effects(nil) {
		got = append(got, map[bool]string{true: "-"}[e.Withdrawn]+e.Value.(string))
	}
	if got := strings.Join(got, " "); got != want {
		s.Errorf("ticks %d to %d gave %q, want %q", from, to, got, want)
	}
}

func TestAKeyedEffectPlaysOnceWhereverItLands(t *testing.T) {
	s := newStage(t)
	s.SetConfirmed(0)
	s.play(0, 12, cues{10: "a"}, "a10")
	s.play(0, 12, cues{7: "a"}, "")
	s.play(0, 12, cues{11: "ab"}, "b11")
	s.play(0, 12, cues{11: "b"}, "") // it has moved past the newest tick
	s.play(12, 24, cues{22: "a"}, "")
	s.play(12, 40, nil, "")
	s.play(12, 40, cues{35: "a"}, "")
	s.play(30, 33, cues{32: "a"}, "") // before the tick where it was has been run again
	s.SetConfirmed(100)
	s.play(33, 100, nil, "")
}

func TestAKeyCanBeUsedAgain(t *testing.T) {
	s := newStage(t)
	s.play(0, 22, cues{10: "a", 20: "aa"}, "a10 a20 a20")
	s.play(0, 30, cues{16: "a", 26: "aa"}, "")
	s.play(30, 32, cues{31: "a"}, "a31")
	s.play(0, 32, cues{16: "a", 24: "a", 26: "aa", 31: "a"}, "a24")
	s.play(0, 60, cues{24: "a", 26: "aa", 31: "a", 50: "a"}, "-a10 a50")
}

func TestAKeyedEffectIsWithdrawnOnceItCannotComeBack(t *testing.T) {
	s := newStage(t)
	s.SetConfirmed(0)
	s.play(0, 12, cues{10: "a"}, "a10")
	s.play(0, 12, cues{11: "a"}, "")
	s.SetConfirmed(25)
	s.play(0, 40, nil, "")
	s.SetConfirmed(26)
	if got, want := s.Effects(nil), (lockstep.Effect{Tick: 10, Value: "a10", Key: 'a', Withdrawn: true}); !slices.Equal(got, []lockstep.Effect{want}) {
		t.Errorf("got %v, want %v", got, want)
	}
	s.play(26, 40, cues{27: "a"}, "a27")
}

func TestAConfirmedEffectWaitsForItsTick(t *testing.T) {
	s := newStage(t)
	s.play(0, 3, cues{1: "a", 2: "!", 3: "."}, "a1 ! .")
	s.SetConfirmed(3)
	s.play(3, 9, cues{5: "!.", 8: "!"}, ".")
	s.play(3, 9, cues{5: ".", 6: "!", 8: "!"}, "")
	s.SetConfirmed(6)
	s.play(9, 9, nil, "!")
	s.SetConfirmed(8)
	s.play(9, 10, nil, "!")
	s.play(3, 10, cues{5: ".", 6: "!", 8: "!"}, "")
}

func TestKeyedEffectsAreForgottenLikeOthers(t *testing.T) {
	s := newStage(t)
	s.SetRunTwice(true)
	s.play(0, 1, cues{1: "a"}, "a1")
	s.ForgetEffects()
	s.play(0, 1, cues{1: "a"}, "a1")
	for range 3000 {
		if err := s.Step("a"); err != nil {
			t.Fatal(err)
		}
	}
	if got := s.Effects(nil); len(got) != 1024 || got[1023].Tick != 3001 {
		t.Errorf("%d effects were kept", len(got))
	}
}

func TestKeysOfDifferentTypesDiffer(t *testing.T) {
	type jump struct{ who int }
	type shot struct{ who int }
	keys := []any{jump{1}, shot{1}, 1, nil}
	sim := start(t, lockstep.Game[int, int]{
		New:  func(lockstep.Setup) (*int, error) { return new(int), nil },
		Step: func(_ *int, t *lockstep.Tick[int]) { t.EmitKeyed(keys[t.Inputs[0]], nil) },
	}, lockstep.Setup{})
	var before lockstep.Snapshot
	sim.Save(&before)
	for i, key := range keys {
		sim.Restore(&before)
		if err := sim.Step(i); err != nil {
			t.Fatal(err)
		}
		if got := sim.Effects(nil); !slices.Equal(got, []lockstep.Effect{{Tick: 1, Key: key}}) {
			t.Errorf("the key %#v gave %v", key, got)
		}
	}
}
