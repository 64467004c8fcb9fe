package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/cmd/lockstep/testdata/named"
	"github.com/lockstep/lockstep/replay"
)

const namedPackage = "./testdata/named"

// recordNamed returns a replay in which the second player joins at tick 690, late enough for why to start from a checkpoint.
func recordNamed(t *testing.T, first, second string) string {
	sim, err := lockstep.NewSim(named.Game, lockstep.Setup{Players: 2, Vacant: lockstep.SlotsOf(1), Profiles: [][]byte{[]byte(first)}})
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	recorder, err := replay.NewRecorder(&data, sim, replay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for err == nil && sim.Tick() < 700 {
		frame := lockstep.Frame[uint8]{Inputs: []uint8{1, 2}}
		if sim.Tick() == 689 {
			frame.Joined, frame.Profiles = lockstep.SlotsOf(1), [][]byte{1: []byte(second)}
		}
		err = recorder.StepFrame(frame)
	}
	path := filepath.Join(t.TempDir(), "named.replay")
	if err := errors.Join(err, recorder.Close(), os.WriteFile(path, data.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCommandsPassProfilesOn(t *testing.T) {
	t.Parallel()
	file := recordNamed(t, "ada", "bo")
	for name, c := range map[string]struct {
		status int
		args   []string
		want   []string
	}{
		"verify": {0, []string{"verify", namedPackage, file}, []string{"verified"}},
		"dump":   {0, []string{"dump", namedPackage, file, "--tick", "695"}, []string{`"ada"`, `"bo"`}},
		"check":  {0, []string{"check", namedPackage, "--replay", file}, []string{"700 ticks", "process"}},
		"why":    {1, []string{"why", namedPackage, "--replay", recordNamed(t, "ada", "gambler")}, []string{"tick 690", "rand.Int64N"}},
		"setups": {1, []string{"diff", namedPackage, file, recordNamed(t, "al", "bo")}, []string{"the profiles differ at tick 0", "Profiles[0]"}},
		"joins":  {1, []string{"diff", namedPackage, file, recordNamed(t, "ada", "cy")}, []string{"the profiles differ at tick 690", "Profiles[1]"}},
	} {
		t.Run(name, func(t *testing.T) {
			stdout, _ := output(t, ".", c.status, c.args...)
			contains(t, stdout, c.want...)
		})
	}
}

func TestASealedCallbackMayNotKeepProfiles(t *testing.T) {
	t.Parallel()
	stdout, _ := output(t, games, 0, "run", "./callbacks/profiles")
	contains(t, stdout, "0 <nil>\n", "the state keeps a Setup with its Profiles in")
}
