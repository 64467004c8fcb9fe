package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet"
)

// Limits on confirming, which only adds certainty to a finding.
const (
	confirmTime  = 20 * time.Second
	atOnce       = 6
	maxTexts     = 96
	maxTextBytes = 32
)

// experiments is a build in which each suspect is a site.
type experiments struct {
	Case
	program   job.Program
	sites     map[rewrite.Span]int
	sightings map[int]spy.Sighting
	texts     []string // the game's own constants, which are what it compares a text with
	deadline  time.Time
}

func spanOf(place vet.Place) rewrite.Span {
	return rewrite.Span{File: place.File, Line: place.Line, Column: place.Column, Length: place.Length}
}

// prepare builds the game, and plays the checked matches to see which suspects run.
func prepare(ctx context.Context, c Case, suspects []suspect) (*experiments, error) {
	pkgs, err := c.Workspace.Sources(ctx, nil)
	if err != nil {
		return nil, err
	}
	e := &experiments{Case: c, sites: map[rewrite.Span]int{}, texts: textsIn(c.Workspace, pkgs)}
	var spans []rewrite.Span
	for _, s := range suspects {
		for _, place := range s.Places {
			spans = append(spans, spanOf(place))
		}
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *packages.Package) bool {
		return !slices.ContainsFunc(spans, func(s rewrite.Span) bool { return slices.Contains(pkg.GoFiles, s.File) })
	})
	result, err := rewrite.ApplyOver(c.Workspace.Contents, pkgs, c.Workspace.SpyPackage(), rewrite.Varied(spans, e.sites))
	if err != nil {
		return nil, err
	}
	side := c.Host
	side.Variant.Rewritten = result.Files
	if side, err = c.Workspace.BuildSide(ctx, side); err != nil {
		return nil, err
	}
	e.program = side.Program
	played, logs, err := e.play(ctx, nil)
	if err != nil {
		return nil, err
	} else if len(played.Findings) > 0 || len(logs) == 0 {
		return nil, errors.New("the game did not play alike again")
	}
	e.sightings, e.deadline = logs[0].Sightings, time.Now().Add(confirmTime)
	return e, nil
}

// checks compares the match with one for each variation.
func (e *experiments) checks(variations []spy.Variation) job.Check {
	request := e.Request
	request.Self, request.Peers, request.Only, request.Illustrate, request.Checkpoints = e.program, nil, []report.Check{}, false, false
	for i, v := range variations {
		config, _ := json.Marshal(spy.Config{Vary: &v}) // plain data
		peer := job.Peer{Program: e.program, Name: report.Check(fmt.Sprint(i)), Optional: true}
		peer.More = []string{spy.ConfigVariable + "=" + string(config)}
		request.Peers, request.For = append(request.Peers, peer), max(time.Until(e.deadline), time.Second)
	}
	return request
}

func (e *experiments) play(ctx context.Context, variations []spy.Variation) (*report.Report, []spy.Log, error) {
	request := e.checks(variations)
	result, err := e.program.Run(ctx, job.Request{Timeout: e.Timeout, Check: &request}, job.Watch{})
	logs, logErr := inject.TakeLogs(e.Workspace.Temp)
	return result.Report, logs, cmp.Or(err, logErr)
}

// confirm tries other values at a site. If one changes the state, it adds how to the finding.
func (e *experiments) confirm(ctx context.Context, seen spy.Sighting, f *report.Finding) bool {
	var variations []spy.Variation
	for attempt := range seen.Attempts {
		variations = append(variations, spy.Variation{Site: seen.Site, Attempt: attempt})
	}
	for i := 0; i < len(e.texts) && seen.HasText; i++ {
		variations = append(variations, spy.Variation{Site: seen.Site, Text: &e.texts[i]})
	}
	for batch := range slices.Chunk(variations, atOnce) {
		if time.Now().After(e.deadline) {
			break
		}
		e.Progress("trying other values at %s:%d", filepath.Base(f.File), f.Line)
		played, _, err := e.play(ctx, batch)
		if err != nil {
			break
		}
		// A value that the game never expects may only make it panic, which shows nothing.
		i := slices.IndexFunc(played.Findings, func(other report.Finding) bool { return other.Path != "" && other.Check != report.Twin })
		if i >= 0 {
			other := played.Findings[i]
			f.SetDiff(other.Diff)
			f.Seed, f.Tick, f.Replay, f.Confirmed = other.Seed, other.Tick, other.Replay, new(true)
			if e.OnConfirm != nil {
				checks := e.checks(batch)
				checks.Peers = slices.DeleteFunc(checks.Peers, func(p job.Peer) bool { return p.Name != other.Check })
				e.OnConfirm(f.File, f.Line, checks, other)
			}
			f.Message = fmt.Sprintf("with the same inputs, a machine that reads another value here differs at tick %d", f.Tick)
			return true
		}
	}
	return false
}

// textsIn returns the short constants of the user's own packages, the shortest first.
func textsIn(w *build.Workspace, pkgs []*packages.Package) []string {
	found := map[string]bool{"": true}
	for _, pkg := range pkgs {
		for e, typed := range pkg.TypesInfo.Types {
			if _, isLiteral := e.(*ast.BasicLit); isLiteral && !w.InModuleCache(pkg.Dir) && typed.Value != nil && typed.Value.Kind() == constant.String {
				found[constant.StringVal(typed.Value)] = true
			}
		}
	}
	maps.DeleteFunc(found, func(text string, _ bool) bool { return len(text) > maxTextBytes })
	texts := slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return texts[:min(len(texts), maxTexts)]
}
