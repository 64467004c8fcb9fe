package replay_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

const versionAt = 8

// namedMine mixes every profile into the state, and panics when "boom" joins.
var namedMine = func() mineGame {
	mix := func(m *mine, profile []byte) {
		for _, b := range profile {
			m.history = m.history*31 + uint64(b)
		}
	}
	game := mineWith(func(m *mine, t *lockstep.Tick[uint8]) {
		if mix(m, t.Profile(2)); string(t.Profile(2)) == "boom" {
			panic("boom")
		}
	})
	game.New = func(s lockstep.Setup) (*mine, error) {
		m, err := plainMine.New(s)
		mix(m, s.Profile(1))
		return m, err
	}
	return game
}()

func namedSetup() lockstep.Setup {
	setup := mineSetup
	setup.Profiles = [][]byte{nil, []byte("ada")}
	return setup
}

// namedFrame gives two joins in three a profile, and the one at boom that of the panic.
func namedFrame(tick, boom int64) lockstep.Frame[uint8] {
	frame := frameOf(tick)
	if tick == boom {
		frame.Profiles = [][]byte{2: []byte("boom")}
	} else if frame.Joined != 0 && tick%300 != 220 {
		frame.Profiles = [][]byte{2: bytes.Repeat([]byte{byte(tick)}, min(int(tick)*3, lockstep.MaxProfileSize))}
	}
	return frame
}

func playNamed(t testing.TB, s stepper, ticks, boom int64) {
	for tick := int64(1); tick <= ticks; tick++ {
		check(t, s.StepFrame(namedFrame(tick, boom)))
	}
}

func recordNamed(t testing.TB, setup lockstep.Setup, ticks int64, config replay.Config) []byte {
	var data bytes.Buffer
	recorder := must(replay.NewRecorder(&data, must(lockstep.NewSim(namedMine, setup)), config))
	playNamed(t, recorder, ticks, 0)
	check(t, recorder.Close())
	return data.Bytes()
}

func TestProfilesAreRecordedAndSought(t *testing.T) {
	const ticks = 430
	sim := must(lockstep.NewSim(namedMine, namedSetup()))
	sums := []uint64{sim.Checksum()}
	for tick := range int64(ticks) {
		check(t, sim.StepFrame(namedFrame(tick+1, 0)))
		sums = append(sums, sim.Checksum())
	}
	// With 19 or 20 ticks between keyframes, one comes just before a join or just after it.
	for _, every := range []time.Duration{-1, 317 * time.Millisecond, 334 * time.Millisecond} {
		data := recordNamed(t, namedSetup(), ticks, replay.Config{KeyframeEvery: every})
		verify(t, namedMine, data, replay.Verified)
		file := must(parse(data))
		if !reflect.DeepEqual(file.Setup, sim.Setup()) {
			t.Errorf("the setup is %+v", file.Setup)
		}
		for _, memory := range []int{0, -1} {
			player, r := must(replay.NewPlayer(namedMine, file, replay.PlayConfig{Memory: memory})), dice(1)
			for range 200 {
				tick := 100*r.Int64N(5) + 17 + r.Int64N(6)
				check(t, player.SeekTo(tick-1))
				check(t, player.Step())
				if got := player.Frame().Profiles; player.Sim().Checksum() != sums[tick] || !reflect.DeepEqual(got, namedFrame(tick, 0).Profiles) {
					t.Fatalf("tick %d differs after a seek, and has the profiles %q", tick, got)
				}
			}
		}
	}
}

func TestProfilesAreInCrashFilesAndUpgrades(t *testing.T) {
	var data []byte
	recorder := must(replay.NewCrashRecorder(t.TempDir(), must(lockstep.NewSim(namedMine, namedSetup())), replay.CrashConfig{
		Keep: 4 * time.Second, OnCrash: func(path string, _ error) { data = must(os.ReadFile(path)) },
	}))
	panicOf(func() { playNamed(t, recorder, 1020, 1020) })
	verify(t, namedMine, data, replay.Panicked, "the recorded panic happens again at tick 1020")

	next := namedMine
	next.Version = "2"
	var upgraded bytes.Buffer
	must(replay.Upgrade(t.Context(), next, must(parse(recordNamed(t, namedSetup(), 130, replay.Config{}))), &upgraded, replay.UpgradeConfig{}))
	verify(t, next, upgraded.Bytes(), replay.Verified)
}

func writeNamed(setup lockstep.Setup, frame lockstep.Frame[[]byte]) ([]byte, error) {
	var data bytes.Buffer
	setup.TickRate = 60
	w, err := replay.NewWriter(&data, replay.Header{Game: "mine", Setup: setup, Checksums: replay.NoChecksums}, replay.Start{})
	if err == nil {
		err = w.WriteTick(frame, 0)
	}
	if err == nil {
		err = w.Finish(nil)
	}
	return data.Bytes(), err
}

var namedJoin = lockstep.Frame[[]byte]{Joined: lockstep.SlotsOf(2), Profiles: [][]byte{2: []byte("bo")}}

func TestProfilesKeepTheirBytes(t *testing.T) {
	const pinned = "894c5352500d0a0a02fd48200000009700046d696e6500000000000000000007033c04057368616674020361646102003920b0574b14000000a000030000000000000000688952c7656aa6d000006b142a4d4a05000000b0000402626f8de13cba5406000000ad010000040000823006454502000000b801003ab1389e"
	if got := hex.EncodeToString(must(writeNamed(namedSetup(), namedJoin))); got != pinned {
		t.Errorf("the replay is %s", got)
	}
	const pinnedSolution = "lockstep:5410013d-d5q6a09h-0w1kr105-edm62skm-081p2s31-0qkpg2ja-zrfffwg6-60g6evvc-cg0dnbqx-z0"
	solution := must(replay.NewSolution(namedMine, namedSetup(), 5))
	if got := string(must(solution.MarshalText())); got != pinnedSolution {
		t.Errorf("the solution is %s", got)
	}
	var read replay.Solution
	check(t, read.UnmarshalText([]byte(pinnedSolution)))
	if v := must(replay.VerifySolution(t.Context(), namedMine, read, replay.VerifyConfig{})); !v.OK() || !reflect.DeepEqual(read, solution) {
		t.Errorf("the solution reads as %+v: %v", read, v)
	}

	empty, join := mineSetup, lockstep.Frame[[]byte]{Joined: namedJoin.Joined}
	plain := must(writeNamed(mineSetup, join))
	empty.Profiles, join.Profiles = [][]byte{{}, nil}, [][]byte{2: {}}
	if plain[versionAt] != 1 || !bytes.Equal(must(writeNamed(empty, join)), plain) {
		t.Error("empty profiles have changed the file")
	}
}

func TestBadProfilesAreNeitherWrittenNorRead(t *testing.T) {
	vacant := mineSetup
	vacant.Profiles = namedJoin.Profiles
	_, err := writeNamed(vacant, namedJoin)
	refused(t, err, nil, "slot 2 has a profile, but nobody sits down")
	_, err = replay.Solution{Setup: vacant}.MarshalText()
	refused(t, err, nil, "slot 2 has a profile, but nobody sits down")
	_, err = writeNamed(mineSetup, lockstep.Frame[[]byte]{Profiles: namedJoin.Profiles})
	refused(t, err, nil, "slot 2 has a profile, but nobody sits down")

	pieces := split(must(writeNamed(mineSetup, namedJoin)))
	for want, payload := range map[string]string{
		"nobody joins": "\x00\x01\x01a", "nobody sits down": "\x00\x08\x01a", "listed and empty": "\x00\x04\x00", "the most is 1024": "\x00\x04\x81\x08",
	} {
		forged := slices.Clone(pieces)
		forged[2].payload = []byte(payload)
		err = must(replay.NewPlayer(namedMine, must(parse(join(forged))), replay.PlayConfig{})).Step()
		refused(t, err, nil, want)
	}
	_, err = parse(join(slices.Insert(slices.Clone(pieces), 2, pieces[2])))
	refused(t, err, replay.ErrDamaged, "profiles that no tick follows")
	if cut := must(parse(join(pieces[:3]))); cut.Complete || cut.LastTick != 0 {
		t.Errorf("a file that ends in profiles reads as %+v", cut)
	}
}

func FuzzProfiles(f *testing.F) {
	// The game that reads them has no panic for the fuzzer to find.
	fuzzChunks(f, plainMine, recordNamed(f, namedSetup(), 30, replay.Config{}), must(writeNamed(namedSetup(), namedJoin)))
}
