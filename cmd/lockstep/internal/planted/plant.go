package planted

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Planting is the faults that one copy has.
type Planting struct {
	Faults []Fault
	Flags  []string          // which check and why need to show them
	Files  map[string]string // the changed source
}

// Fault is one planted fault.
type Fault struct {
	Kind  string
	Lines []Line // at which it enters; the statement that passes it on to the game's own number is not one
}

// Line is a line of a file, which is named from the copy's root.
type Line struct {
	File   string
	Number int
}

func (l Line) String() string { return fmt.Sprint(filepath.ToSlash(l.File), ":", l.Number) }

// ErrNoPlace is the error for a kind of fault that could not be made to show in a game.
var ErrNoPlace = errors.New("no place was found")

const maxTries = 16

// Plant leaves one fault of each kind in the copy, in place of any earlier ones. The seed chooses the places.
// Each fault, alone, makes lockstep check report a difference.
func (g *Game) Plant(ctx context.Context, seed uint64, names ...string) (Planting, error) {
	memo := g.memoFile(seed, names)
	if p, known := recall[Planting](memo); known {
		return p, g.put(p.Files)
	}
	if g.checksum == "" {
		if err := g.countRuns(ctx); err != nil {
			return Planting{}, err
		}
	}
	var drafts []draft
	for n, name := range names {
		i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })
		if i < 0 {
			return Planting{}, fmt.Errorf("there is no kind of fault %q; choose from %s", name, strings.Join(Kinds(), ", "))
		}
		d, err := g.find(ctx, kinds[i], drafts, rand.New(rand.NewPCG(seed, uint64(n))))
		if err != nil {
			return Planting{}, err
		}
		drafts = append(drafts, d)
	}
	p, err := g.write(drafts...)
	if err != nil {
		return p, err
	}
	return p, errors.Join(g.put(p.Files), remember(memo, p))
}

// find tries places until the fault shows, both alone and beside the earlier ones.
func (g *Game) find(ctx context.Context, k kind, earlier []draft, r *rand.Rand) (draft, error) {
	if err := g.requireSound(ctx, k.on); err != nil {
		return draft{}, err
	}
	left := slices.DeleteFunc(slices.Clone(g.places), func(p place) bool {
		return !k.fits(p) || slices.ContainsFunc(earlier, func(d draft) bool { return d.spot == p.spot })
	})
	why := "none runs a suitable number of times"
	for try := 0; try < maxTries && len(left) > 0; try++ {
		i := choose(left, r)
		d := draft{k, left[i], r.IntN(2) == 0, r.IntN(3) == 0}
		left = slices.Delete(left, i, i+1)
		var err error
		why, err = g.flaw(ctx, d)
		if why == "" && err == nil && len(earlier) > 0 {
			why, err = g.flaw(ctx, append(slices.Clone(earlier), d)...)
		}
		if why == "" || err != nil {
			return d, err
		}
	}
	return draft{}, fmt.Errorf("%w for %s in %s; at the last, %s", ErrNoPlace, k.name, g.Name, why)
}

// choose gives each module the same chance, or a large library would get nearly every fault.
func choose(places []place, r *rand.Rand) int {
	var modules []string
	in := map[string][]int{}
	for i, p := range places {
		module, _, _ := strings.Cut(p.file, string(filepath.Separator))
		if in[module] == nil {
			modules = append(modules, module)
		}
		in[module] = append(in[module], i)
	}
	list := in[modules[r.IntN(len(modules))]]
	return list[r.IntN(len(list))]
}

// flaw says why the drafts will not do, or nothing if they will.
func (g *Game) flaw(ctx context.Context, drafts ...draft) (string, error) {
	p, err := g.write(drafts...)
	if err == nil {
		err = g.put(p.Files)
	}
	if err != nil {
		return "", err
	}
	// One match is far cheaper than the checks, and rules out most places.
	r, err := g.record(ctx)
	switch {
	case err != nil:
		return "", err
	case r.Error != "":
		return r.Error, nil
	case !r.OK:
		return r.Findings[0].Message, nil
	case r.Checksum == g.checksum:
		return "the fault did not reach the state", nil
	}
	if r, err = g.Run(ctx, "check", p.Flags...); err != nil {
		return "", err
	}
	found := divergences(r)
	if len(found) == 0 || slices.ContainsFunc(found, func(f report.Finding) bool { return f.Path == "" }) {
		return "check found no difference, or a crash", nil
	}
	return "", nil
}

// divergences leaves out what the outside check found, which need not have made two runs differ.
func divergences(r *report.Report) []report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Check == report.Outside })
}

// requireSound fails unless the game passes without a fault, since a failure with one would then prove nothing.
func (g *Game) requireSound(ctx context.Context, target string) error {
	memo := g.memoFile(0, []string{"no fault", target})
	problem, known := recall[string](memo)
	if !known {
		var flags []string
		if target != "" {
			flags = []string{"--on", target}
		}
		if err := g.put(nil); err != nil {
			return err
		}
		r, err := g.Run(ctx, "check", flags...)
		if err != nil {
			return err
		}
		if r.Error != "" { // which may be mended on this machine, and so is not remembered
			return fmt.Errorf("%s cannot be checked: %s", g.Name, r.Error)
		}
		if found := divergences(r); len(found) > 0 {
			problem = found[0].Message
		}
		if err := remember(memo, problem); err != nil {
			return err
		}
	}
	switch {
	case problem == "":
		return nil
	case target != "":
		return fmt.Errorf("%w, because %s fails on %s with no fault: %s", ErrNoPlace, g.Name, target, problem)
	}
	return fmt.Errorf("%s fails lockstep check with no fault in it; mend this first: %s", g.Name, problem)
}
