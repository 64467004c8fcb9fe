package why

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
)

// form is a way to rewrite the source.
type form struct {
	traced bool
	only   []rewrite.Site // if set, just the functions that these are in are traced
	marked bool           // functions note that they ran
	kept   []rewrite.Site // skipped fields that become part of the state
}

// A source of more lines is traced only where it has been seen to run.
const largeSource = 12_000

// tracing is what a traced build covers. It only grows, so that one build serves for long.
type tracing struct {
	values    bool // and not just statements
	floats    bool // every function that uses them
	functions map[rewrite.FunctionName]bool
}

// traceValues makes traced builds cover values, in the functions that have run so far.
func (s *source) traceValues(floats bool) {
	s.tracing.values, s.tracing.floats, s.tracing.functions = true, s.tracing.floats || floats, maps.Clone(s.marked)
}

func (s *source) key(f form) string {
	if !f.traced || f.only != nil {
		return fmt.Sprint(f)
	}
	return fmt.Sprint(f, s.tracing.values, s.large && s.tracing.floats, len(s.tracing.functions))
}

// rewritten returns the source with every site.
func (s *source) rewritten(f form) (result *rewrite.Result, err error) {
	key := s.key(f)
	if s.results[key] != nil {
		return s.results[key], nil
	}
	limited := func(pass rewrite.Pass) rewrite.Pass {
		switch {
		case f.only != nil:
			return rewrite.Within(func(name rewrite.FunctionName, end int) bool {
				return slices.ContainsFunc(f.only, func(s rewrite.Site) bool { return s.File == name.File && name.Line <= s.Line && s.Line <= end })
			}, false, pass)
		case s.large && s.tracing.values:
			return rewrite.Within(func(name rewrite.FunctionName, _ int) bool { return s.tracing.functions[name] }, s.tracing.floats, pass)
		}
		return pass
	}
	var passes []rewrite.Pass
	if f.marked {
		passes = append(passes, rewrite.Marks)
	}
	if f.traced {
		passes = append(passes, limited(rewrite.Statements))
	}
	simulation := rewrite.UsesIn(s.simulation, s.stepped)
	passes = append(passes, rewrite.DrawWrites(simulation, rewrite.UsesIn(s.presentation, nil)),
		rewrite.Variables(simulation), rewrite.Skips(simulation, f.kept), rewrite.Closures, rewrite.Hazards, rewrite.Queues)
	if s.narrow {
		passes = append(passes, rewrite.IntWidths)
	}
	if s.crossed {
		passes = append(passes, rewrite.Conversions, rewrite.Constants(s.packages))
	}
	if f.traced && s.tracing.values {
		passes = append(passes, limited(rewrite.Values(s.packages)))
	}
	s.results[key], err = rewrite.ApplyOver(s.contents, s.packages, s.spyPath, passes...)
	return s.results[key], err
}
