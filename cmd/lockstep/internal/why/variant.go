package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
)

// formOf returns how the source is rewritten for an experiment.
func (l *lab) formOf(e experiment) form {
	// A mark can keep a function from being inlined, and so a product from being fused.
	fuses := len(e.sides) > 0 && (l.Reference.Fuses || slices.ContainsFunc(e.sides, func(s build.Side) bool { return s.Fuses }))
	fusionMatters := fuses && !l.unfused && (!e.unfused || e.fusing)
	given := givenAmong(e.pinned)
	f := form{traced: e.traced || len(given) > 0, marked: l.source.large && !fusionMatters, kept: skipsAmong(e.pinned)}
	if !e.traced && len(given) > 0 && len(without(given, l.settled)) == 0 && (l.tracingIsSlow || fusionMatters) {
		f.only = givenAmong(l.settled)
	}
	return f
}

// variant returns how a side is built for an experiment, and a key that is the same for the same build.
func (l *lab) variant(side build.Side, e experiment) (v build.Variant, code *rewrite.Result, key string, err error) {
	if v = side.Variant; e.plain && !e.unfused {
		return v, nil, "", nil
	}
	if err := l.read(); err != nil {
		return v, nil, "", err
	}
	if side.Fuses && (e.unfused || l.unfused) {
		v.Fusion = build.Fusion{Packages: l.source.paths(), Only: e.fused}
	}
	if key = fmt.Sprint(v.Env, v.NoFMA, v.Fusion, len(l.source.packages)); e.plain {
		return v, nil, key, nil
	}
	f := l.formOf(e)
	if code, err = l.source.rewritten(f); err != nil {
		return v, nil, "", err
	}
	if v.Rewritten = code.Files; f.traced && f.only == nil && l.source.large {
		v.Hasty = l.source.paths()
	}
	return v, code, key + l.source.key(f), nil
}

func (l *lab) build(side build.Side, e experiment) (build.Side, *rewrite.Result, error) {
	v, code, key, err := l.variant(side, e)
	if err != nil || v.Rewritten == nil && v.Fusion.Packages == nil {
		return side, nil, err
	}
	built, known := l.builds[key]
	if !known {
		l.Progress("%s: building experiment %d for %s", l.step, l.experiments, cmp.Or(side.Name, "this machine"))
		built.Side = side
		built.Variant = v
		if built.Side, built.err = l.Workspace.BuildSide(l.ctx, built.Side); built.err != nil {
			built.err = fmt.Errorf("the game does not build once it is rewritten, which is a fault in Lockstep:\n%w", built.err)
		}
		l.builds[key] = built
	}
	// No site of theirs is in use yet if this is the first rewritten build.
	if built.err != nil && !l.hasRewritten && !e.traced && l.ctx.Err() == nil && l.source.dropDownloaded(l.Workspace) {
		l.warn("the lines of downloaded modules were not tested: %v", built.err)
		return l.build(side, e)
	}
	l.hasRewritten = l.hasRewritten || built.err == nil && code != nil
	side.Args = built.Args
	return side, code, built.err
}

// prepare builds what an experiment needs, so that its runs can be timed. The experiment itself tells of an error.
func (l *lab) prepare(e experiment) {
	for _, side := range append([]build.Side{l.Reference}, e.sides...) {
		_, _, _ = l.build(side, e.pinning(l.settled))
	}
}

// builtSide is the result of a build.
type builtSide struct {
	build.Side
	err error
}
