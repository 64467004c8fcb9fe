package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/lockstep/lockstep/internal/seal"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/input"
)

// PlayConfig is how a replay is played.
type PlayConfig struct {
	Headless bool // for the game's Setup
	// Memory is how many bytes the Player may keep, beside one copy of the state, to make stepping back and scrubbing quick.
	// 0 means 256 MiB, or a quarter more than the state where little of it changes. If it is negative the Player
	// keeps nothing and never restores, which suits a program that plays a replay once.
	Memory int `lockstep:"added"`
}

// Player plays a replay on a Sim of its own, and compares it with the recorded checksums as it goes.
// Seeking trusts the file's keyframes, so only [Verify] proves anything.
type Player[S, I any] struct {
	file  *File
	sim   *lockstep.Sim[S, I]
	setup lockstep.Setup
	input func([]byte) (I, error)

	reader   *reader // nil while the state is not to be stepped: after an error or a panic
	frame    lockstep.Frame[I]
	chain    uint64
	agreed   int64
	mismatch *Mismatch

	moments *moments[S, I] // nil if none are kept, or once a restore has proved unfaithful
	witness witness        // unused without moments
}

// NewPlayer returns a Player at the replay's first tick. It takes a replay of any version of the game.
func NewPlayer[S, I any](game lockstep.Game[S, I], file *File, config PlayConfig) (*Player[S, I], error) {
	if problem := seal.Mismatch(thisBuild().Sealed(), file.Build.Sealed(), "the recording's"); problem != "" && file.Game == game.Name && file.Build != (Build{}) {
		return nil, fmt.Errorf("replay: %w: %s", ErrOtherSealing, problem)
	}
	setup := file.Setup
	setup.Headless = config.Headless
	sim, err := startSim(game, file.Game, setup)
	if err != nil {
		return nil, err
	}
	p := &Player[S, I]{file: file, sim: sim, setup: sim.Setup()}
	// Such a game counts on Loaded to rebuild its caches after a seek, and its keyframes are seconds apart.
	needsLoads := game.Loaded != nil && game.Restored == nil && file.saves.seen > 0
	if ticks := file.LastTick - file.FirstTick; config.Memory > 0 || config.Memory == 0 && !needsLoads {
		p.moments = &moments[S, I]{budget: config.Memory, horizon: max(1, ticks/density)}
		p.witness.known = make([]knownTick, min(ticks+1, maxKnownTicks))
	}
	if p.input, err = input.Decoder(sim.Schema(), game.OldInputs, file.Version, game.Version); err == nil {
		err = p.begin()
	}
	if err != nil {
		return nil, wrap(err)
	}
	return p, nil
}

func startSim[S, I any](game lockstep.Game[S, I], name string, setup lockstep.Setup) (*lockstep.Sim[S, I], error) {
	if name != game.Name {
		return nil, fmt.Errorf("replay: %w: it is of %q, and this is %q; open it with that game", ErrOtherGame, name, game.Name)
	}
	return lockstep.NewSim(game, setup)
}

// Sim returns the Sim, to draw its state and collect its effects. SeekTo, and a Step after one, may give it a new state at a new address.
func (p *Player[S, I]) Sim() *lockstep.Sim[S, I] { return p.sim }

// Frame returns the frame of the last Step. It is valid until the next Step or SeekTo.
func (p *Player[S, I]) Frame() lockstep.Frame[I] { return p.frame }

// Mismatch returns the earliest difference from the recording that has been seen, or nil. Play goes on after one.
func (p *Player[S, I]) Mismatch() *Mismatch { return p.mismatch }

// begin goes to the first tick. For a replay from tick 0, the Sim must be new.
func (p *Player[S, I]) begin() error {
	r := p.file.readFrom(p.file.start.Offset())
	k, err := r.nextKeyframe()
	if err != nil {
		return err
	}
	if k == nil {
		return errChanged
	}
	if k.tick > 0 {
		if err := p.load(p.sim, k); err != nil {
			return fmt.Errorf("cannot load the state at tick %d, where it starts: %w", k.tick, err)
		}
	}
	p.goOnFrom(k, r)
	return nil
}

func (p *Player[S, I]) goOnFrom(k *keyframe, r *reader) {
	p.reader, p.chain, p.agreed = r, k.chain, -1
	p.judge(p.matches(k), p.file.Checksums != NoChecksums)
	p.witness.restart()
	if p.moments != nil {
		p.moments.restart(p.sim)
		p.remember(k.tick)
	}
}

func (p *Player[S, I]) matches(k *keyframe) bool {
	return p.file.Checksums == NoChecksums || p.sim.Checksum() == k.checksum
}

var errForeignKeyframe = fmt.Errorf("%w: a keyframe is of another match or tick", ErrDamaged)

func (p *Player[S, I]) load(into *lockstep.Sim[S, I], k *keyframe) error {
	data, err := k.state.Unpack(nil)
	if err == nil {
		err = into.Unmarshal(data)
	}
	if err == nil && (into.Tick() != k.tick || into.Present() != k.present || !p.hasItsSetup(into)) {
		return errForeignKeyframe
	}
	return err
}

func (p *Player[S, I]) hasItsSetup(sim *lockstep.Sim[S, I]) bool {
	return bytes.Equal(appendSetup(nil, sim.Setup()), appendSetup(nil, p.setup))
}

func (p *Player[S, I]) judge(agrees, certain bool) {
	switch tick := p.sim.Tick(); {
	case !agrees && (p.mismatch == nil || tick < p.mismatch.Tick):
		p.mismatch = &Mismatch{Tick: tick, Agreed: p.agreed}
	case agrees && certain:
		p.agreed = tick
	}
}

// Step plays the next tick, or returns io.EOF after the last. In a crash file it goes on to the tick that
// panicked, and a panic passes through. After a panic or any other error, only SeekTo can go on.
func (p *Player[S, I]) Step() error {
	before := p.sim.Tick()
	err := p.checkedStep()
	if isDoubt(err) {
		err = p.playAgain(err, before, p.step)
	}
	if now := p.sim.Tick(); err == nil && now%playSpacing == 0 {
		p.remember(now)
	}
	return err
}

// checkedStep is step, except that after a restore it returns a doubt where the restore may be to blame.
func (p *Player[S, I]) checkedStep() (err error) {
	if !p.witness.restored || p.reader == nil {
		return p.step()
	}
	switch next := p.sim.Tick() + 1; {
	case next > p.file.LastTick && p.file.Panic != nil:
		return errUnprovable
	case next <= p.file.LastTick && p.file.Checksums == NoChecksums && !p.witness.knows(next):
		return errUnprovable
	}
	defer func() {
		if recover() != nil { // if it is real, it comes again
			err = errDiffers
		}
	}()
	return p.step()
}

func (p *Player[S, I]) step() error {
	r := p.reader
	if r == nil {
		return errors.New("replay: an earlier tick failed; SeekTo to go on")
	}
	encoded, err := r.nextFrame()
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	p.reader = nil
	if err == nil {
		err = p.decode(encoded)
	}
	if err == nil {
		err = p.sim.StepFrame(p.frame)
	}
	if err != nil {
		return fmt.Errorf("replay: tick %d: %w", p.sim.Tick()+1, err)
	}
	if p.file.Checksums != NoChecksums || p.moments != nil {
		if err := p.compare(r); err != nil {
			return err
		}
	}
	p.reader = r
	return nil
}

func (p *Player[S, I]) compare(r *reader) error {
	checksum := p.sim.Checksum()
	p.chain = link(p.chain, checksum)
	agrees, certain := r.compare(checksum, p.chain)
	if p.moments != nil {
		if err := p.witness.hear(p.sim.Tick(), p.chain, agrees, certain); err != nil {
			return err
		}
	}
	p.judge(agrees, certain)
	return nil
}

func (p *Player[S, I]) decode(encoded lockstep.Frame[[]byte]) error {
	p.frame = lockstep.Frame[I]{Inputs: p.frame.Inputs[:0], Joined: encoded.Joined, Left: encoded.Left, Missed: encoded.Missed, Profiles: encoded.Profiles}
	for slot, data := range encoded.Inputs {
		in, err := p.input(data)
		if err != nil {
			return fmt.Errorf("the input of slot %d, recorded by version %q: %w", slot, p.file.Version, err)
		}
		p.frame.Inputs = append(p.frame.Inputs, in)
	}
	return nil
}
