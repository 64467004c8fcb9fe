//go:build lockstep_probe

package replay_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

var weighLine int

func weigh(t *lockstep.Tick[uint8], grams float32) {
	_, _, weighLine, _ = runtime.Caller(0)
	probe.Value(t.Probes, "grams", grams)
}

// probed has a fault on tick 77 that never reaches the state.
func probed(fault string) mineGame {
	return mineWith(func(m *mine, t *lockstep.Tick[uint8]) {
		now := func(name string) bool { return fault == name && t.Number == 77 }
		grams := float32(1.5)
		if now("value") {
			grams = 1.5000001
		}
		probe.Bytes(t.Probes, "inputs", t.Inputs)
		if !now("skipped") {
			weigh(t, grams)
		}
		if !now("missing") {
			probe.Printf(t.Probes, "note", "%d gold", m.gold)
		}
		if now("extra") {
			weigh(t, 2)
		}
	})
}

func TestAProbeFindsAFaultAtItsLine(t *testing.T) {
	for _, level := range []replay.ProbeLevel{replay.LightProbes, replay.NormalProbes, replay.FullProbes} {
		data := record(t, probed(""), 700, replay.Config{Probes: level})
		verify(t, probed(""), data, replay.Verified, "2100 probes")
		place := fmt.Sprintf("probe_test.go:%d", weighLine+1)
		v := verify(t, probed("value"), data, replay.ProbeDiffers, `probe "grams" differs in tick 77`, place, "now:      1.5000001")
		recorded := v.Probe.Recorded
		if v.Probe.Index != 1 || len(v.Probe.Now.Stack) != 3 || len(recorded.Stack) != []int{0, 0, 1, 3}[level] || (recorded.Value == "1.5") != (level == replay.FullProbes) {
			t.Errorf("level %d: %v", level, v)
		}
		verify(t, probed("extra"), data, replay.ProbeDiffers, `probe "grams" is extra in tick 77`, place)
		missing, skipped := verify(t, probed("missing"), data, replay.ProbeDiffers, "is missing from tick 77"), verify(t, probed("skipped"), data, replay.ProbeDiffers)
		if level != replay.LightProbes {
			contains(t, missing.String()+skipped.String(), `probe "note" is missing`, `probe "note" comes in place of probe "grams"`)
		}
	}
}

func TestEachMatchingProbeCanBeShown(t *testing.T) {
	var shown []string
	file := must(parse(record(t, probed(""), 2, replay.Config{Probes: replay.LightProbes})))
	must(replay.Verify(t.Context(), probed(""), file, replay.VerifyConfig{OnProbe: func(p *replay.Probe) { shown = append(shown, p.String()) }}))
	contains(t, strings.Join(shown, "\n"), `tick 1: probe "inputs" = 3 bytes: 000000, at `, `tick 2: probe "note" = 0 gold`)
}

func TestTwoSimsKeepTheirProbesApart(t *testing.T) {
	var data [2]bytes.Buffer
	var recorders []*replay.Recorder[mine, uint8]
	faults := []string{"", "value"}
	for i, fault := range faults {
		sim := must(lockstep.NewSim(probed(fault), mineSetup))
		sim.SetRunTwice(i == 0) // which must not double its probes
		recorders = append(recorders, must(replay.NewRecorder(&data[i], sim, replay.Config{Probes: replay.NormalProbes})))
	}
	for tick := range int64(100) {
		play(t, recorders[0], tick, tick+1)
		play(t, recorders[1], tick, tick+1)
	}
	for i, fault := range faults {
		check(t, recorders[i].Close())
		verify(t, probed(fault), data[i].Bytes(), replay.Verified, "300 probes")
	}
}

func TestOneTickMayFillManyChunks(t *testing.T) {
	busy := mineWith(func(_ *mine, t *lockstep.Tick[uint8]) {
		for i := range 500_000 {
			probe.Value(t.Probes, "i", i)
		}
	})
	verify(t, busy, record(t, busy, 1, replay.Config{Probes: replay.LightProbes}), replay.Verified, "500000 probes")
}

func TestProbesKeepMemoryFlat(t *testing.T) {
	flatFromEndToEnd(t, mineWith(func(m *mine, t *lockstep.Tick[uint8]) { probe.Value(t.Probes, "gold", m.gold) }), replay.Config{Probes: replay.NormalProbes})
}

func TestACrashFileKeepsItsProbes(t *testing.T) {
	game := mineWith(func(m *mine, t *lockstep.Tick[uint8]) {
		weigh(t, 1)
		caveIn(m, t)
		weigh(t, 2)
	})
	data, _ := crash(t, game, replay.CrashConfig{Probes: replay.LightProbes})
	verify(t, mineWith(func(_ *mine, t *lockstep.Tick[uint8]) { weigh(t, 1); weigh(t, 2) }), data, replay.Excerpt)
	verify(t, mineWith(func(_ *mine, t *lockstep.Tick[uint8]) { weigh(t, 1) }), data, replay.ProbeDiffers)
}

func FuzzProbes(f *testing.F) {
	var files [][]byte
	for _, level := range []replay.ProbeLevel{replay.LightProbes, replay.NormalProbes, replay.FullProbes} {
		pieces := split(record(f, probed(""), 2, replay.Config{Probes: level, KeyframeEvery: -1}))
		files = append(files, join(unpackProbes(pieces)))
	}
	fuzzChunks(f, probed(""), files...)
}

// unpackProbes takes zstd out of the fuzzer's way.
func unpackProbes(pieces []piece) []piece {
	for i, p := range pieces {
		if fields := chunk.Read(p.payload); p.kind == 'P' {
			pieces[i].payload = append([]byte{0}, must(fields.Unpack(1<<20, nil))...)
		}
	}
	return pieces
}
