// Package sealing decides which packages of a build are sealed, and has each of them analysed and rewritten.
// What it finds for a package is kept until that package, or one that it imports, changes.
package sealing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Request describes a build.
type Request struct {
	// Go runs the go command in the build's directory and environment, and returns its output.
	Go       func(ctx context.Context, args ...string) ([]byte, error)
	Arch     string
	Flags    []string // those that decide what is compiled
	Patterns []string
	Tests    bool
	// IsGame says that the patterns name a game's package, even if that is one of Lockstep's own.
	IsGame bool
}

// Plan is the source of a sealed build.
type Plan struct {
	Files    map[string][]byte // by the original's path, as edit.File.ApplyUnnamed returns them
	Modules  []*packages.Module
	Changes  []sealer.Change // in order of position
	Mended   []sealer.Hazard // those that could reach a state. A variable has no position
	Warnings []string

	*session
	sealed []*listed // each after those that it imports
}

type session struct {
	Request
	packages  map[string]*listed
	summaries memo[summary.Package]
	verdicts  memo[verdict]
	facts     memo[sealer.Facts]
	results   memo[sealer.Result]
}

// Seal rewrites all that the games in a build can reach. If something cannot be mended, its error is an *Obstacles.
func Seal(ctx context.Context, request Request) (*Plan, error) {
	var plan *Plan
	done := make(chan error, 1)
	go func() { // the analysis cannot be stopped, so it is not waited for
		var err error
		plan, err = seal(ctx, request)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		return plan, err
	}
}

func seal(ctx context.Context, request Request) (plan *Plan, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			plan, err = nil, fmt.Errorf("the source cannot be sealed, which is a bug in Lockstep: %v\n%s", problem, debug.Stack())
		}
	}()
	s := &session{request, map[string]*listed{}, memo[summary.Package]{}, memo[verdict]{}, memo[sealer.Facts]{}, memo[sealer.Result]{}}
	all, err := s.list(ctx, request.Patterns...)
	if err == nil {
		err = s.listRunTime(ctx)
	}
	if err != nil {
		return nil, err
	}
	plan = &Plan{Files: map[string][]byte{}, session: s}
	verdicts, err := plan.choose(all)
	if err != nil {
		return nil, err
	}
	if len(plan.sealed) == 0 {
		return nil, errors.New("there is nothing to seal, since the standard library and Lockstep are never rewritten; name a package of your own")
	}
	for _, p := range plan.sealed {
		if err := cmp.Or(context.Cause(ctx), plan.rewrite(p, ordersFor(p, verdicts))); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(plan.Changes, func(a, b sealer.Change) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return plan, plan.obstacles(verdicts)
}

// choose picks the games' packages with all that they import, and the user's other packages, which can hand them callbacks.
// A build with no game, and a test, count the packages that were named as games.
func (plan *Plan) choose(all []*listed) (verdicts []*verdict, err error) {
	var games, named []*listed
	for _, p := range all {
		isNamed := !p.DepOnly && (p.canBeSealed() || plan.IsGame)
		if isNamed {
			named = append(named, p)
		}
		if p.ForTest != "" || !mayDeclareGame(p) && (!isNamed || !plan.IsGame) {
			continue
		}
		v, err := plan.judge(p)
		if err != nil {
			return nil, err
		}
		if plan.nameStates(v); v.IsGame {
			games, verdicts = append(games, p), append(verdicts, v)
		}
		for _, module := range v.Aside {
			plan.Warnings = append(plan.Warnings, module+" is rewritten, but is too tangled to follow: its package variables stay outside the state, "+
				"and what cannot be mended in it does not stop the build; rely on lockstep check --sealed for those")
		}
		if v.Gap != "" {
			return nil, fmt.Errorf("%s cannot be sealed: %s", p.ImportPath, v.Gap)
		}
	}
	if games == nil || plan.Tests {
		games = append(games, slices.DeleteFunc(slices.Clone(named), func(p *listed) bool { return p.ForTest != "" })...)
	}
	isChosen := map[string]bool{}
	for _, p := range slices.Concat(closure(games, (*listed).canBeSealed), named) {
		isChosen[p.path()] = true
	}
	for _, p := range all {
		// A package that has tests of its own is rewritten once, together with them.
		hasTests := plan.packages[p.ImportPath+" ["+p.ImportPath+".test]"] != nil
		isRebuilt := p.ForTest != "" && p.path() != p.ForTest && p.path() != p.ForTest+"_test"
		if !hasTests && !isRebuilt && (isChosen[p.path()] || p.canBeSealed() && p.Module != nil && p.Module.Main) {
			plan.sealed = append(plan.sealed, p)
		}
	}
	return verdicts, nil
}

func (plan *Plan) rewrite(p *listed, orders sealer.Orders) error {
	known, err := plan.factsBelow(p)
	if err != nil {
		return err
	}
	result, err := plan.results.get(p.key+digest(orders)+digest(known), func() (*sealer.Result, error) {
		source, err := plan.sourceOf(p)
		if err != nil {
			return nil, err
		}
		source.Facts = known
		return sealer.Seal(*source, orders)
	})
	if err != nil {
		return err
	}
	maps.Copy(plan.Files, result.Files)
	plan.Changes = append(plan.Changes, result.Changes...)
	if p.Module != nil {
		plan.Modules = append(plan.Modules, p.Module)
	}
	return nil
}

// factsBelow returns the facts of the sealed packages that one depends on.
func (plan *Plan) factsBelow(p *listed) (map[string]*sealer.Facts, error) {
	known := map[string]*sealer.Facts{}
	for _, below := range closure([]*listed{p}, func(q *listed) bool { return plan.isSealed(q.path()) && len(q.GoFiles) > 0 })[1:] {
		facts, err := plan.facts.get(below.key, func() (*sealer.Facts, error) {
			source, err := plan.sourceOf(below)
			if err == nil {
				source.Facts, err = plan.factsBelow(below)
			}
			if err != nil {
				return nil, err
			}
			return sealer.Learn(*source), nil
		})
		if known[below.path()] = facts; err != nil {
			return nil, err
		}
	}
	return known, nil
}
