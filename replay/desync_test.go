package replay_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

var (
	evenBuild = replay.Build{Go: "go1.26.1", OS: "linux", Arch: "amd64", Features: "GOAMD64=v1"}
	oddBuild  = replay.Build{Go: "go1.26.0", OS: "darwin", Arch: "arm64", Flags: "all=-d=fmahash=qn"}
	oddMine   = at(30, func(m *mine) { m.gold++ })
)

// desyncAt30 plays two games that part at tick 30, and returns a Writer that stands there.
func desyncAt30(t testing.TB, data *bytes.Buffer) (*replay.Writer, *replay.Desync) {
	t.Helper()
	even, odd := must(lockstep.NewSim(plainMine, mineSetup)), must(lockstep.NewSim(oddMine, mineSetup))
	header := replay.Header{Game: "mine", Version: "1", Setup: even.Setup(), Build: evenBuild, Checksums: replay.AllChecksums}
	w := must(replay.NewWriter(data, header, replay.Start{Checksum: even.Checksum()}))
	for tick := int64(1); tick <= 30; tick++ {
		f := frameOf(tick)
		play(t, even, tick-1, tick)
		play(t, odd, tick-1, tick)
		inputs := [][]byte{{f.Inputs[0]}, {f.Inputs[1]}, {f.Inputs[2]}}
		check(t, w.WriteTick(lockstep.Frame[[]byte]{Inputs: inputs, Joined: f.Joined}, even.Checksum()))
	}
	return w, &replay.Desync{Tick: 30, Sides: []replay.Side{
		{Players: lockstep.SlotsOf(0, 2), Checksum: even.Checksum(), Build: evenBuild, State: even.Capture()},
		{Players: lockstep.SlotsOf(1), Checksum: odd.Checksum(), Build: oddBuild, State: odd.Capture()},
		{Checksum: 5},
	}}
}

func TestDesyncFileIsAReplayWithBothSides(t *testing.T) {
	var fresh bytes.Buffer
	w, want := desyncAt30(t, &fresh)
	check(t, w.WriteDesync(want))
	check(t, w.Finish(nil))
	// The stored sample is never rewritten: every release must read it.
	for _, data := range [][]byte{fresh.Bytes(), must(os.ReadFile("testdata/desync1.bin"))} {
		verify(t, plainMine, data, replay.Verified)
		verify(t, oddMine, data, replay.Diverged, "at tick 30")
		got := must(parse(data)).Desync
		if got == nil || got.Tick != 30 || len(got.Sides) != 3 {
			t.Fatalf("the desync is %+v", got)
		}
		for i, side := range got.Sides {
			if w := want.Sides[i]; side.Players != w.Players || side.Checksum != w.Checksum || side.Build != w.Build ||
				(side.State == nil) != (w.State == nil) || side.Build.FusionOff() != (i == 1) {
				t.Errorf("side %d is %+v, want %+v", i, side, w)
			}
		}
		contains(t, got.Sides[0].State.Diff(got.Sides[1].State, 1).String(), "gold")
	}
}

func TestImpossibleDesyncsAreNotWritten(t *testing.T) {
	var data bytes.Buffer
	w, d := desyncAt30(t, &data)
	refused(t, w.WriteDesync(&replay.Desync{Tick: 31, Sides: d.Sides}), nil, "a tick that it does not hold")
	refused(t, w.WriteDesync(&replay.Desync{Tick: 30, Sides: d.Sides[:1]}), nil, "two sides")
	refused(t, w.WriteDesync(&replay.Desync{Tick: 30, Sides: make([]replay.Side, replay.MaxSides+1)}), replay.ErrLimit)
	check(t, w.WriteDesync(d))
	refused(t, w.WriteDesync(d), nil, "one desync")
}

func FuzzDesyncChunk(f *testing.F) {
	pieces := split(must(os.ReadFile("testdata/desync1.bin")))
	side := len(pieces) - 3
	f.Add(pieces[side].payload)
	f.Fuzz(func(t *testing.T, payload []byte) {
		pieces[side].payload = payload
		if file, err := parse(join(pieces)); err == nil && file.Desync.Tick != 30 {
			t.Fatalf("the desync moved to tick %d", file.Desync.Tick)
		}
	})
}
