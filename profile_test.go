package lockstep_test

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

type roster struct{ profiles [3][]byte }

var rosterGame = lockstep.Game[roster, int]{
	Name: "roster",
	New: func(s lockstep.Setup) (*roster, error) {
		return &roster{[3][]byte{s.Profile(0), s.Profile(1), s.Profile(2)}}, nil
	},
	Step: func(r *roster, t *lockstep.Tick[int]) {
		for slot := range t.Joined.All() {
			if r.profiles[slot] = t.Profile(slot); r.profiles[slot] != nil {
				r.profiles[slot][0] = 'B'
			}
		}
	},
}

func namedSetup() lockstep.Setup {
	return lockstep.Setup{Players: 3, Level: []byte("hall"), Vacant: lockstep.SlotsOf(2), Profiles: [][]byte{{}, []byte("ada")}}
}

func joining(profile []byte) lockstep.Frame[int] {
	return lockstep.Frame[int]{Joined: lockstep.SlotsOf(2), Profiles: [][]byte{2: profile}}
}

func TestProfilesReachTheGameAsCopies(t *testing.T) {
	setup, frame := namedSetup(), joining([]byte("bo"))
	sim := start(t, rosterGame, setup)
	sim.SetRunTwice(true)
	if err := sim.StepFrame(frame); err != nil {
		t.Fatal(err)
	}
	if got := sim.State().profiles; !reflect.DeepEqual(got, [3][]byte{nil, []byte("ada"), []byte("Bo")}) {
		t.Errorf("the game got %q", got)
	}
	setup.Profiles[1][0], sim.State().profiles[1][1] = 'x', 'x'
	if got := sim.Setup(); string(got.Profile(1)) != "ada" || string(frame.Profiles[2]) != "bo" || got.Profile(-1) != nil || got.Profile(3) != nil {
		t.Errorf("the setup has %q, and the frame %q", got.Profiles, frame.Profiles)
	}
}

func TestBadProfilesAreRefused(t *testing.T) {
	for want, profiles := range map[string][][]byte{
		"4 profiles for 3 players":                   make([][]byte, 4),
		"has 1025 bytes, and the most is 1024":       {make([]byte, lockstep.MaxProfileSize+1)},
		"has a profile, but nobody sits down there;": {1: {1}, 2: {1}},
	} {
		setup := namedSetup()
		sim := start(t, rosterGame, setup)
		setup.Profiles = profiles
		_, err := lockstep.NewSim(rosterGame, setup)
		wantError(t, err, want)
		if wantError(t, sim.StepFrame(lockstep.Frame[int]{Joined: lockstep.SlotsOf(2), Profiles: profiles}), want); sim.Tick() != 0 {
			t.Error("a refused frame was run")
		}
	}
}

func TestASaveKeepsItsProfiles(t *testing.T) {
	sim, other := start(t, rosterGame, namedSetup()), start(t, rosterGame, lockstep.Setup{Profiles: [][]byte{{}}})
	named, _ := sim.Marshal()
	plain, _ := other.Marshal()
	if got := fmt.Sprintf("%x", sha256.Sum256(named)); got != "ae835cb16f1b3e09be5c477dc1c9a592b62721c58cbb8447f1df8cd8506db467" || named[4] != 2 || plain[4] != 1 {
		t.Errorf("the saves have the versions %d and %d, and the first the digest %s", named[4], plain[4], got)
	}
	if err := other.Unmarshal(named); err != nil || !reflect.DeepEqual(other.Setup(), sim.Setup()) {
		t.Errorf("the setup is %+v, after %v", other.Setup(), err)
	}
	if err := other.Unmarshal(plain); err != nil || other.Setup().Profiles != nil {
		t.Errorf("the setup is %+v, after %v", other.Setup(), err)
	}
}

func TestAStateMayNotKeepTheProfilesInItsSetup(t *testing.T) {
	type keeper struct {
		self    *keeper
		setup   lockstep.Setup
		held    map[int][]any
		skipped *lockstep.Setup
	}
	var global lockstep.Setup
	for want, keep := range map[string]func(*keeper, lockstep.Setup){
		"in lockstep_test.keeper.setup,": func(k *keeper, s lockstep.Setup) { k.setup = s },
		"in lockstep_test.keeper.held,":  func(k *keeper, s lockstep.Setup) { k.held = map[int][]any{1: {nil, 2, &[2]lockstep.Setup{1: s}}} },
		"in global,":                     func(_ *keeper, s lockstep.Setup) { global = s },
		"": func(k *keeper, s lockstep.Setup) {
			k.skipped, k.setup, k.held = &s, s, map[int][]any{1: {s.Profiles}}
			k.setup.Profiles = nil
		},
	} {
		global = lockstep.Setup{}
		game := lockstep.Game[keeper, int]{
			Rules: []state.Rule{state.Skip[keeper]("skipped"), state.Global("global", &global)},
			Step:  func(*keeper, *lockstep.Tick[int]) {},
			New: func(s lockstep.Setup) (*keeper, error) {
				k := new(keeper)
				k.self = k
				keep(k, s)
				return k, nil
			},
		}
		start(t, game, lockstep.Setup{})
		if _, err := lockstep.NewSim(game, namedSetup()); want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestAKeptTickHasProfilesOnlyDuringItsStep(t *testing.T) {
	type keeper struct {
		last lockstep.Tick[int]
		seen string
	}
	sim := start(t, lockstep.Game[keeper, int]{
		New: func(lockstep.Setup) (*keeper, error) { return new(keeper), nil },
		Step: func(k *keeper, t *lockstep.Tick[int]) {
			k.seen += string(k.last.Profile(2)) + "/"
			k.last = *t
			k.seen += string(k.last.Profile(2)) + " "
		},
	}, namedSetup())
	for _, frame := range []lockstep.Frame[int]{joining([]byte("bo")), {Left: lockstep.SlotsOf(2)}, joining([]byte("cy"))} {
		if err := sim.StepFrame(frame); err != nil {
			t.Fatal(err)
		}
	}
	if k := sim.State(); k.seen != "/bo / /cy " || k.last.Profile(2) != nil {
		t.Errorf("the game saw %q, and %q is left", k.seen, k.last.Profile(2))
	}
}
