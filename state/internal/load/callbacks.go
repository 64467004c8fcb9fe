package load

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// callback finds the function that the record of a function type names. It must be one that this build has registered.
func (l *loader) callback(slot *plan.Plan, v wire.Value, stored *wire.Type) (heldType, error) {
	name, isCallback := stored.Callback()
	named := rules.CallbacksNamed(name)
	if !isCallback || len(named) == 0 {
		return heldType{}, l.errorAt(v.At, fmt.Errorf("it holds the callback %s, which this build does not have; load it with the build that saved it", name))
	}
	var fits []heldType
	mismatch := l.errorAt(v.At, fmt.Errorf("it holds the callback %s, which in this build is a %s and not a %s; load it with the build that saved it", name, named[0].Type, slot.Go))
	for _, c := range named {
		if !c.Type.AssignableTo(slot.Go) {
			continue
		}
		p := l.Compiler.Callback(c)
		if err := l.match(stored, p.Wire, l.im.PathOf(v)); err != nil {
			mismatch = err
		} else {
			fits = append(fits, heldType{plan: p, callback: c})
		}
	}
	switch len(fits) {
	case 0:
		return heldType{}, mismatch
	case 1:
		return fits[0], nil
	}
	return heldType{}, l.errorAt(v.At, fmt.Errorf("%d callbacks are named %s; rename one of their type arguments", len(fits), name))
}

func (l *loader) fillCallback(p *plan.Plan, to *mem.Ptr, at int) error {
	*to = nil
	if l.im.HeldType(wire.Value{At: at}) == nil {
		return nil
	}
	held, err := l.held(p, at)
	if err != nil {
		return err
	}
	captures := new(mem.Ptr)
	if err = l.fillRef(held.plan, place{at: mem.Of(captures)}, at+8); err == nil && *captures == nil {
		err = errors.New("the callback's captures are missing; the data is damaged")
	}
	if err != nil {
		return l.errorAt(at, err)
	}
	*to = held.callback.Bind(*captures)
	return nil
}

// matchSealing comes before all other comparisons, since a sealed build stores every function in another way.
func (t Target) matchSealing(im *wire.Image) error {
	var stored, own string
	for _, root := range im.Roots {
		if strings.HasPrefix(root.Name, seal.MatchPrefix) {
			stored = root.Name
		}
	}
	for _, root := range t.Roots {
		if strings.HasPrefix(root.Name, seal.MatchPrefix) {
			own = root.Name
		}
	}
	switch {
	case stored == own:
		return nil
	case own == "":
		return errors.New("a sealed build saved the data, and this one is plain; build it with lockstep build")
	case stored == "":
		return errors.New("a plain build saved the data, and this one is sealed; load it with a plain build")
	}
	return fmt.Errorf("the data is of another revision of sealing, %s, than this build, %s; load it with the build that saved it", stored, own)
}
