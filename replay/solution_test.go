package replay_test

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

var seam = mineWith(func(m *mine, _ *lockstep.Tick[uint8]) { m.gold += 10 })

// People have pasted this form into chats, so it must be read for ever.
const version1Solution = "lockstep:4w0g013d-d5q6a09h-0w1kr105-edm62skm-cgh44as0-caa3bt89-64r30c10-cxqprs01-ksb3a38"

func TestASolutionSurvivesBeingPasted(t *testing.T) {
	want, text := must(replay.NewSolution(seam, mineSetup, 500)), version1Solution
	if written := string(must(want.MarshalText())); written != text || want.Ticks != 100 {
		t.Errorf("%d ticks are written as %s", want.Ticks, written)
	}
	every := func(n, with string) string {
		return regexp.MustCompile("(.{"+n+"})").ReplaceAllString(text, "${1}"+with)
	}
	for name, pasted := range map[string]string{
		"as it is":      text,
		"wrapped":       every("17", "\r\n"),
		"quoted":        "> " + every("5", " \n>\u00a0"),
		"zero widths":   every("3", "\u200b"),
		"in a sentence": "lockstep: is fun. Try `" + text + "` and tell me: did it win? " + text,
		"shouted":       strings.ToUpper(text),
		"typed":         strings.NewReplacer("0", "O", "1", "l", "-", "", ":", "：").Replace(text),
		"UTF-16":        "\xff\xfe" + every("1", "\x00"),
	} {
		var got replay.Solution
		if err := got.UnmarshalText([]byte(pasted)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAMistypedSolutionIsNeverMisread(t *testing.T) {
	var s replay.Solution
	text := version1Solution
	for i := len("lockstep:"); i < len(text)-1; i++ {
		for _, wrong := range []string{text[:i], text[:i] + text[i+1:], text[:i] + "7" + text[i+1:], text[:i] + "u" + text[i:]} {
			if err := s.UnmarshalText([]byte(wrong)); text[i] != '-' && wrong != text && !errors.Is(err, replay.ErrDamaged) && !errors.Is(err, replay.ErrIncomplete) {
				t.Fatalf("%s: %v", wrong, err)
			}
		}
	}
	other := must(must(replay.NewSolution(seam, mineSetup, 5)).MarshalText())
	refused(t, s.UnmarshalText(append(other, text...)), nil, "several")
	refused(t, s.UnmarshalText([]byte("good luck")), replay.ErrNotReplay, "no solution")
	refused(t, s.UnmarshalText(make([]byte, 2<<20)), replay.ErrLimit)
}

func TestAForgedSolutionIsCaught(t *testing.T) {
	for want, forge := range map[replay.Status]func(*replay.Solution){
		replay.Verified:     func(s *replay.Solution) { s.Version = "0" },
		replay.WrongOutcome: func(s *replay.Solution) { s.Ticks-- },
		replay.Diverged:     func(s *replay.Solution) { s.Setup.Seed++ },
	} {
		s := must(replay.NewSolution(seam, mineSetup, 500))
		forge(&s)
		if v := must(replay.VerifySolution(t.Context(), seam, s, replay.VerifyConfig{})); v.Status != want || v.OK() != (len(v.Changes) == 1) {
			t.Errorf("%v; want %s", v, want)
		}
	}
	_, err := replay.Solution{Setup: lockstep.Setup{Players: 1, TickRate: 60}, Ticks: 1 << 40}.MarshalText()
	refused(t, err, replay.ErrLimit)
}

func FuzzSolution(f *testing.F) {
	f.Add([]byte(version1Solution))
	f.Add(must(must(replay.NewSolution(namedMine, namedSetup(), 5)).MarshalText()))
	f.Fuzz(func(t *testing.T, text []byte) {
		var s, again replay.Solution
		if s.UnmarshalText(text) == nil {
			if check(t, again.UnmarshalText(must(s.MarshalText()))); !reflect.DeepEqual(s, again) {
				t.Errorf("%+v became %+v", s, again)
			}
		}
	})
}
