package explore

import (
	"math/rand/v2"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/inputs"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/internal/toolbox"
)

// player steps a game on encoded inputs.
type player[S, I any] struct {
	job.Explore
	guard
	game   lockstep.Game[S, I]
	source *rand.PCG
	dice   *rand.Rand
	reader toolbox.NumberReader
	maker  *inputs.Maker[I]
	watch  stopwatch

	ticks   int64 // all that have been played
	size    int   // of the last state that was walked
	decoded map[string]I
	frame   lockstep.Frame[I]
}

func newPlayer[S, I any](game lockstep.Game[S, I], tally Tally, request job.Explore, timeout time.Duration) *player[S, I] {
	p := &player[S, I]{Explore: request, game: game, source: rand.NewPCG(0, 0), reader: toolbox.NewNumberReader(), decoded: map[string]I{}}
	p.dice = rand.New(p.source)
	p.listen(tally, request.Blocks, timeout)
	return p
}

func (p *player[S, I]) newSim(setup int) (sim *lockstep.Sim[S, I], err error) {
	p.Setups[setup].Headless = true
	p.enter(report.New)
	sim, err = lockstep.NewSim(p.game, p.Setups[setup])
	if p.leave(); err != nil || p.maker != nil {
		return sim, err
	}
	codec, err := input.NewCodec[I](sim.Schema())
	if err == nil {
		p.maker = inputs.NewMaker(p.dice, codec, p.Words, toolbox.Of(sim.Schema()).Registered())
	}
	return sim, err
}

const maxDecoded = 1 << 12

func (p *player[S, I]) decode(data []byte) I {
	value, known := p.decoded[string(data)]
	if !known {
		if len(p.decoded) >= maxDecoded {
			clear(p.decoded)
		}
		in, _ := p.maker.Decode(string(data)) // only what it has made or tried comes here
		p.decoded[string(data)], value = in.Value, in.Value
	}
	return value
}

// play runs all the ticks, and calls after, if it is not nil, when each has ended. A fault is a panic, for try to describe.
func (p *player[S, I]) play(sim *lockstep.Sim[S, I], runs track.Runs, after func() (goOn bool)) {
	for data, ticks := range runs.All() {
		_ = track.ParseFrame(data, &p.frame, p.decode) // likewise
		for range ticks {
			if p.step(sim, p.frame); after != nil && !after() {
				return
			}
		}
	}
}

func (p *player[S, I]) step(sim *lockstep.Sim[S, I], frame lockstep.Frame[I]) {
	p.ticks++
	was := p.watch.begin(stepping)
	p.enter(report.Step)
	if err := sim.StepFrame(frame); err != nil {
		panic(err)
	}
	if p.game.Invariant != nil {
		p.watch.begin(checking)
		p.checkInvariant(sim)
	}
	p.leave()
	p.watch.begin(was)
}

func (p *player[S, I]) checkInvariant(sim *lockstep.Sim[S, I]) {
	sim.With(func(v *S) {
		if err := p.game.Invariant(v); err != nil {
			panic(broken{err})
		}
	})
}

// walk hands the state to the reader, and returns its digest.
func (p *player[S, I]) walk(sim *lockstep.Sim[S, I]) (digest uint64) {
	was := p.watch.begin(checking)
	sim.With(func(v *S) { digest, p.size = toolbox.Of(sim.Schema()).Walk(p.reader, v) })
	p.watch.begin(was)
	return digest
}

func (p *player[S, I]) restore(sim *lockstep.Sim[S, I], from *lockstep.Snapshot) {
	was := p.watch.begin(snapshotting)
	p.enter(report.Restored)
	sim.Restore(from)
	p.leave()
	p.watch.begin(was)
}

func (p *player[S, I]) save(sim *lockstep.Sim[S, I], into *lockstep.Snapshot) {
	was := p.watch.begin(snapshotting)
	sim.Save(into)
	p.watch.begin(was)
}

// effort guesses the nanoseconds of the last tick. A clock would make one search differ from the next.
func (p *player[S, I]) effort() int {
	ran, hits := p.tally.Blocks()
	total := 100 + p.size/4
	for _, block := range ran {
		total += 4 * int(hits[block])
	}
	return total
}
