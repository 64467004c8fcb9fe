// Package replay_test measures recording and seeking against the Steps of Motes in the same run.
package replay_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/replay"
)

type (
	sim      = lockstep.Sim[motes.World, motes.Input]
	recorder = replay.Recorder[motes.World, motes.Input]
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newSim() *sim {
	return must(lockstep.NewSim(motes.Game, lockstep.Setup{Seed: 1, Players: 2, Level: []byte(`{"seconds": 3600}`)}))
}

// overhead times each tick of a match twice, bare and recorded. It takes each tick's best time over the rounds,
// which removes other programs' noise but keeps the ticks that write a chunk or a keyframe.
func overhead(b *testing.B, start func(*sim) *recorder) {
	const ticks = 1200
	bareBest, recordedBest := slices.Repeat([]time.Duration{time.Hour}, ticks), slices.Repeat([]time.Duration{time.Hour}, ticks)
	for b.Loop() {
		bare, bots, inputs := newSim(), rand.New(rand.NewPCG(1, 1)), make([][2]motes.Input, ticks)
		for i := range inputs {
			inputs[i] = [2]motes.Input{bare.Bot(0, bots), bare.Bot(1, bots)}
			check(bare.Step(inputs[i][:]...))
		}
		bare = newSim()
		timeTicks(bareBest, func(i int) {
			check(bare.Step(inputs[i][:]...))
			bare.Checksum()
		})
		r := start(newSim())
		timeTicks(recordedBest, func(i int) { check(r.Step(inputs[i][:]...)) })
		check(r.Close())
	}
	bare, recorded := total(bareBest), total(recordedBest)
	b.ReportMetric(bare/ticks, "bare-ns/tick")
	b.ReportMetric(recorded/bare, "recorded/bare")
	b.ReportMetric(0, "ns/op")
}

func timeTicks(best []time.Duration, step func(i int)) {
	for i := range best {
		began := time.Now()
		step(i)
		best[i] = min(best[i], time.Since(began))
	}
}

func total(times []time.Duration) (sum float64) {
	for _, took := range times {
		sum += float64(took)
	}
	return sum
}

func BenchmarkRecord(b *testing.B) {
	out := must(os.Create(filepath.Join(b.TempDir(), "match")))
	overhead(b, func(s *sim) *recorder { return must(replay.NewRecorder(out, s, replay.Config{})) })
	check(out.Close())
}

func BenchmarkCrashRecorder(b *testing.B) {
	dir := b.TempDir()
	overhead(b, func(s *sim) *recorder { return must(replay.NewCrashRecorder(dir, s, replay.CrashConfig{})) })
}

// BenchmarkSeekInAnHour goes to the tick before a keyframe, which is the worst case.
func BenchmarkSeekInAnHour(b *testing.B) {
	const hour, keyframeEvery = 3600 * 60, 600
	var data bytes.Buffer
	s, dice := newSim(), rand.New(rand.NewPCG(1, 1))
	r := must(replay.NewRecorder(&data, s, replay.Config{}))
	for range hour {
		check(r.Step(s.Bot(0, dice), s.Bot(1, dice)))
	}
	check(r.Close())
	path := filepath.Join(b.TempDir(), "hour")
	check(os.WriteFile(path, data.Bytes(), 0o600))

	began := time.Now()
	file := must(replay.Open(path))
	opening := time.Since(began)
	player := must(replay.NewPlayer(motes.Game, file, replay.PlayConfig{}))
	var slowest time.Duration
	for b.Loop() {
		began := time.Now()
		check(player.SeekTo((1+dice.Int64N(hour/keyframeEvery))*keyframeEvery - 1))
		slowest = max(slowest, time.Since(began))
	}
	if check(file.Close()); player.Mismatch() != nil {
		b.Fatal(player.Mismatch())
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
	b.ReportMetric(opening.Seconds()*1000, "open-ms")
	b.ReportMetric(float64(data.Len())/1e6, "MB")
}
