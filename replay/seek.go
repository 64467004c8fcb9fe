package replay

import (
	"errors"
	"fmt"
	"slices"
)

// SeekTo goes to a tick from FirstTick to LastTick. It plays on from the nearest of the present tick, a moment in
// memory, and a keyframe that this build can load, or else from the start. The effects of the ticks on the way are dropped.
//
// Going to a moment restores it as a rollback does, and calls the game's Restored. If play then differs from what it was,
// because Step reads something that a restore does not bring back, the Player starts again and keeps no more moments.
func (p *Player[S, I]) SeekTo(tick int64) error {
	if tick < p.file.FirstTick || tick > p.file.LastTick {
		return fmt.Errorf("replay: there is no tick %d; the replay runs from tick %d to %d", tick, p.file.FirstTick, p.file.LastTick)
	}
	err := wrap(p.approach(tick, true))
	if err == nil {
		err = p.playTo(tick)
	}
	if err == nil && !p.witness.sure {
		err = p.prove()
	}
	if isDoubt(err) {
		return p.playAgain(err, tick, func() error { return nil })
	}
	p.sim.ForgetEffects()
	return err
}

func (p *Player[S, I]) playTo(tick int64) error {
	for p.sim.Tick() < tick {
		if err := p.checkedStep(); err != nil {
			return err
		}
		if p.moments != nil && p.moments.wants(p.sim.Tick(), tick) {
			p.remember(tick)
		}
	}
	return nil
}

// prove plays on until a whole checksum vouches for the present tick, which is within a second, and comes back.
func (p *Player[S, I]) prove() error {
	tick := p.sim.Tick()
	p.remember(tick)
	back := p.moments.before(tick)
	for !p.witness.sure {
		if err := p.checkedStep(); err != nil {
			// A fault of a later tick is not this seek's to report.
			return errors.Join(errUnprovable, err)
		}
	}
	back.sure = true
	return p.restore(back)
}

// playAgain answers a doubt by going to a tick with no restore, and then calls finish.
func (p *Player[S, I]) playAgain(doubt error, tick int64, finish func() error) (err error) {
	p.reader = nil
	differs, contradicts := errors.Is(doubt, errDiffers), errors.Is(doubt, errContradicts)
	if differs || contradicts {
		err = p.restart() // what a restore leaves out, a load may too
	} else {
		err = p.approach(tick, false)
	}
	if err != nil {
		return wrap(err)
	}
	if err := p.playTo(tick); err != nil {
		return err
	}
	p.sim.ForgetEffects()
	err = finish()
	// If this run differs from the file as well, the restore was not to blame.
	if contradicts || differs && p.mismatch == nil {
		p.moments, p.witness.known = nil, nil
	}
	return err
}

func (p *Player[S, I]) remember(focus int64) {
	if p.moments == nil {
		return
	}
	frame := p.frame
	frame.Inputs = slices.Clone(frame.Inputs)
	p.moments.keep(moment[I]{p.sim.Tick(), p.reader.bookmark(), frame, p.chain, p.agreed, p.witness.sure}, focus)
}

func (p *Player[S, I]) restore(m *moment[I]) error {
	p.reader = nil
	r, err := p.file.resume(&m.place)
	if err != nil {
		return err
	}
	p.moments.history.Restore(m.tick)
	p.witness.noteRestore(m.sure)
	p.reader, p.chain, p.agreed, p.frame = r, m.chain, m.agreed, m.frame
	p.frame.Inputs = slices.Clone(m.frame.Inputs)
	return nil
}

// approach goes as near to a tick as it can without stepping.
func (p *Player[S, I]) approach(tick int64, mayRestore bool) error {
	if !p.hasItsSetup(p.sim) {
		return errForeignKeyframe
	}
	nearest := int64(-1)
	if p.reader != nil && p.sim.Tick() <= tick {
		nearest = p.sim.Tick()
	}
	var m *moment[I]
	if mayRestore && p.moments != nil {
		m = p.moments.before(tick)
	}
	if m != nil {
		nearest = max(nearest, m.tick)
	}
	if nearest < 0 || tick-nearest > p.loadCost() {
		if loaded, err := p.loadBetween(nearest, tick); loaded || err != nil {
			return err
		}
	}
	switch {
	case p.reader != nil && p.sim.Tick() == nearest:
		return nil
	case m != nil:
		return p.restore(m)
	}
	return p.restart()
}

// loadCost is how many Steps a keyframe must save to be worth the moments, which a load drops.
func (p *Player[S, I]) loadCost() int64 {
	if p.moments == nil || p.file.saves.seen == 0 {
		return 0
	}
	return (p.file.LastTick - p.file.FirstTick) / int64(p.file.saves.seen) / density
}

// loadBetween goes to the last keyframe that is after one tick and not after another, if it can.
func (p *Player[S, I]) loadBetween(after, tick int64) (loaded bool, err error) {
	k, r, err := p.file.keyframeBefore(&p.file.saves, tick, savedState)
	if err != nil || k == nil || k.tick <= max(after, 0) {
		return false, err
	}
	// A load that fails leaves the Sim as it was.
	switch err := p.load(p.sim, k); {
	case errors.Is(err, errForeignKeyframe):
		p.reader = nil
		return false, err
	case err == nil && p.matches(k):
		p.goOnFrom(k, r)
		return true, nil
	case err == nil:
		p.reader = nil
	}
	return false, nil
}

func (p *Player[S, I]) restart() error {
	p.reader = nil
	if err := p.sim.Reset(); err != nil {
		return err
	}
	return p.begin()
}
