package replay_test

import (
	"bytes"
	"context"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

func TestAnHonestReplayVerifies(t *testing.T) {
	for _, config := range []replay.Config{{}, {Checksums: replay.AllChecksums}, {KeyframeEvery: -1}} {
		for _, game := range []mineGame{plainMine, withCallback(plainMine)} {
			for _, ticks := range []int64{0, 1, 60, 600, 1234} {
				sim := must(lockstep.NewSim(game, mineSetup))
				play(t, sim, 0, ticks)
				v := verify(t, game, record(t, game, ticks, config), replay.Verified)
				if v.Tick != ticks || v.Checksum != sim.Checksum() || v.Outcome.Over != (ticks >= 600) || len(v.Unchecked)+len(v.Changes) > 0 {
					t.Errorf("%d ticks with %+v: %v", ticks, config, v)
				}
			}
		}
	}
}

// Never write this file again: it stands for all the replays that people have kept.
func TestAVersion1FileStillVerifiesAndSeeks(t *testing.T) {
	data := must(os.ReadFile("testdata/version1.bin"))
	v := verify(t, plainMine, data, replay.Verified, "verified to tick 1300")
	player := must(replay.NewPlayer(plainMine, must(parse(data)), replay.PlayConfig{}))
	if check(t, player.SeekTo(1300)); player.Sim().Checksum() != v.Checksum || len(v.Unchecked) > 0 {
		t.Error(v)
	}
	// All but the header, which names the build, and the keyframes, which zstd may pack in another way.
	then, now := split(data), split(record(t, plainMine, 1300, replay.Config{}))
	for i, p := range then {
		if p.kind != now[i].kind || p.kind != 'H' && p.kind != 'K' && !bytes.Equal(p.payload, now[i].payload) {
			t.Fatalf("chunk %d was %c %x, and is now %c %x", i, p.kind, p.payload, now[i].kind, now[i].payload)
		}
	}
}

func TestAMismatchNamesItsTickAndField(t *testing.T) {
	exact, late := 0, int64(0)
	chained, every := record(t, plainMine, 700, replay.Config{}), record(t, plainMine, 700, replay.Config{Checksums: replay.AllChecksums})
	for tick := int64(100); tick < 300; tick++ {
		faulty := at(tick, func(m *mine) { m.gold++ })
		if m := verify(t, faulty, every, replay.Diverged).Mismatch; *m != (replay.Mismatch{Tick: tick, Agreed: tick - 1}) {
			t.Fatalf("with every checksum, a fault at %d is found %v", tick, m)
		}
		v := verify(t, faulty, chained, replay.Diverged)
		if m := v.Mismatch; m.Agreed != (tick-1)/60*60 || m.Tick < tick || m.Tick > m.Agreed+60 || v.DiffTick != 600 || v.Diff.Differences[0].Path != "gold" {
			t.Fatalf("a fault at %d: %v", tick, v)
		}
		if late = max(late, v.Mismatch.Tick-tick); v.Mismatch.Tick == tick {
			exact++
		}
	}
	if exact < 130 || late > 6 {
		t.Errorf("%d of 200 faults were found at their tick, and one %d ticks late", exact, late)
	}
	verify(t, withCallback(at(650, func(m *mine) { m.gold++ })), record(t, withCallback(plainMine), 700, replay.Config{}), replay.Diverged, "at tick 700", "gold")
}

func TestADifferenceThatHealsIsCaught(t *testing.T) {
	data := record(t, plainMine, 200, replay.Config{})
	for tick := int64(1); tick < 200; tick++ {
		verify(t, at(tick, func(m *mine) { m.flash = 1 }), data, replay.Diverged, "the states agree again at tick 200")
	}
}

func TestAVerdictSaysHowTheBuildsDiffer(t *testing.T) {
	old := plainMine
	old.Assets = fstest.MapFS{"maps/a.txt": {Data: []byte("1")}}
	data := record(t, old, 10, replay.Config{})
	if v := verify(t, old, data, replay.Verified); len(v.Changes) > 0 {
		t.Error(v)
	}
	for _, assets := range []fstest.MapFS{{"maps/a.txt": {Data: []byte("2")}}, {"maps/b.txt": {Data: []byte("1")}}} {
		newer := old
		newer.Version, newer.Assets = "2", assets
		verify(t, newer, data, replay.Verified, `game version: "1" when recorded, "2" now`, "assets: ")
	}
	old.New = func(lockstep.Setup) (*mine, error) { return &mine{}, nil }
	verify(t, old, data, replay.Diverged, "recording at tick 0", "history  12 != 0")

	var foreign bytes.Buffer
	header := must(replay.HeaderOf(must(lockstep.NewSim(plainMine, mineSetup))))
	header.Build.Arch, header.Build.Features, header.Build.Go = "vax", "", "go1.0"
	check(t, must(replay.NewWriter(&foreign, header, replay.Start{})).Finish(nil))
	verify(t, plainMine, foreign.Bytes(), replay.Diverged, `CPU: "vax" when recorded`, `Go: "go1.0" when recorded`)
}

func TestForgeriesAreCaught(t *testing.T) {
	truth := verify(t, plainMine, relay(t, replay.ChainedChecksums, 600, nil, nil), replay.Verified).Outcome
	alter := func(w *replay.Writer, frame *lockstep.Frame[[]byte]) {
		if w.Tick() == 129 {
			frame.Inputs[1] = []byte{99}
		}
	}
	for _, level := range []replay.ChecksumLevel{replay.ChainedChecksums, replay.AllChecksums, replay.NoChecksums} {
		v := verify(t, plainMine, relay(t, level, 600, truth, nil), replay.Verified)
		if (len(v.Unchecked) > 0) != (level == replay.NoChecksums) {
			t.Error(v)
		}
		verify(t, plainMine, relay(t, level, 600, &replay.Outcome{Result: "9999 gold", Over: true}, nil), replay.WrongOutcome, `"9999 gold"`, truth.Result)
		early := *verify(t, plainMine, relay(t, level, 50, nil, nil), replay.Verified).Outcome
		early.Over = true
		verify(t, plainMine, relay(t, level, 50, &early, nil), replay.WrongOutcome, "not over")
		if level == replay.NoChecksums {
			verify(t, plainMine, relay(t, level, 600, truth, alter), replay.WrongOutcome)
		} else {
			verify(t, plainMine, relay(t, level, 600, truth, alter), replay.Diverged, "at tick 13")
		}
	}
}

func TestAForgedKeyframeIsCaught(t *testing.T) {
	rich := must(lockstep.NewSim(at(5, func(m *mine) { m.gold = 5000 }), mineSetup))
	play(t, rich, 0, 10)
	plant := func(after int64) []byte {
		return relay(t, replay.ChainedChecksums, 30, nil, func(w *replay.Writer, _ *lockstep.Frame[[]byte]) {
			if w.Tick() == after {
				check(t, w.WriteKeyframe(must(rich.Marshal())))
			}
		})
	}
	verify(t, plainMine, plant(10), replay.BadKeyframe, "gold")
	verify(t, plainMine, plant(11), replay.BadKeyframe)
	player := must(replay.NewPlayer(plainMine, must(parse(plant(10))), replay.PlayConfig{}))
	if check(t, player.SeekTo(20)); player.Sim().State().gold > 100 {
		t.Error("a seek believed a keyframe that fails its own checksum")
	}

	// A recording that begins at a made-up state agrees with itself all the way.
	var data bytes.Buffer
	recorder := must(replay.NewRecorder(&data, rich, replay.Config{}))
	play(t, recorder, 10, 20)
	check(t, recorder.Close())
	if v := verify(t, plainMine, data.Bytes(), replay.Excerpt); v.Outcome != nil || !v.Claim.Over {
		t.Error(v)
	}
}

func TestVerifyCanBeLimited(t *testing.T) {
	file := must(parse(record(t, plainMine, 100, replay.Config{})))
	_, err := replay.Verify(t.Context(), plainMine, file, replay.VerifyConfig{MaxTicks: 99})
	refused(t, err, replay.ErrLimit, "100 ticks")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = replay.Verify(ctx, plainMine, file, replay.VerifyConfig{OnTick: func(int64) { cancel() }})
	refused(t, err, context.Canceled)
}

func TestTextFromAFileStaysText(t *testing.T) {
	const nasty = "\x1b[2J\r\nok\u202e"
	old := at(3, func(*mine) { panic(nasty) })
	old.Version = nasty
	var data bytes.Buffer
	panicOf(func() {
		play(t, must(replay.NewRecorder(&data, must(lockstep.NewSim(old, mineSetup)), replay.Config{})), 0, 5)
	})
	for _, v := range []*replay.Verdict{
		verify(t, plainMine, data.Bytes(), replay.Verified, "does not now"),
		verify(t, old, data.Bytes(), replay.Panicked),
		verify(t, plainMine, relay(t, replay.NoChecksums, 1, &replay.Outcome{Result: nasty}, nil), replay.WrongOutcome),
	} {
		if strings.ContainsAny(v.String(), "\x1b\r\u202e") || strings.Contains(v.String(), "\nok") {
			t.Errorf("%q", v)
		}
	}
}
