package sealing

import (
	"bytes"
	"fmt"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/link"
	"github.com/lockstep/lockstep/internal/vet/scan"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// verdict is what the analysis says of one package's games.
type verdict struct {
	link.Sealed
	IsGame  bool
	Allowed []summary.Allowance
}

// mayDeclareGame spares the analysis of a front end, and of all that only it imports.
func mayDeclareGame(p *listed) bool {
	return p.canBeSealed() && slices.Contains(p.Imports, report.Module) && slices.ContainsFunc(p.absolute(p.GoFiles), func(path string) bool {
		text, _ := os.ReadFile(path) // it has just been compiled
		return bytes.Contains(text, []byte("Game["))
	})
}

// judge analyses a package with only what it imports, so that every program around a game seals it alike.
func (s *session) judge(p *listed) (*verdict, error) {
	return s.verdicts.get(p.key, func() (*verdict, error) {
		all, err := s.summariesOf([]*listed{p})
		if err != nil {
			return nil, err
		}
		v := &verdict{IsGame: all[p.path()].HasEntries}
		for _, path := range slices.Sorted(maps.Keys(all)) {
			v.Allowed = append(v.Allowed, all[path].Allowed...)
		}
		if v.IsGame {
			v.Sealed = link.ForSealing(p.path(), all)
		}
		return v, nil
	})
}

func (s *session) summariesOf(roots []*listed) (map[string]*summary.Package, error) {
	all := map[string]*summary.Package{}
	for _, p := range closure(roots, (*listed).isRead) {
		found, err := s.summaries.get(p.key, func() (*summary.Package, error) { return s.summarize(p) })
		if all[p.path()] = found; err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *session) summarize(p *listed) (*summary.Package, error) {
	imported, err := s.summariesOf(closure([]*listed{p}, (*listed).isRead)[1:])
	if err != nil {
		return nil, err
	}
	source, err := s.sourceOf(p)
	if err != nil {
		return nil, err
	}
	pass := &analysis.Pass{Fset: source.Fset, Pkg: source.Types, TypesInfo: source.Info, Files: source.Files}
	if p.Module != nil {
		pass.Module = &analysis.Module{Path: p.Module.Path}
	}
	return scan.Package(pass, imported), nil
}

// ordersFor picks out what the verdicts say about one package.
func ordersFor(p *listed, verdicts []*verdict) (orders sealer.Orders) {
	files := p.absolute(p.GoFiles)
	orders.Variables, orders.Tables, orders.Seeds = map[string][]string{}, map[string][]string{}, map[string][]sealer.Hazard{}
	add := func(to map[string][]string, variables []summary.Symbol, states []string) {
		for _, variable := range variables {
			if name, isOwn := strings.CutPrefix(string(variable), p.path()+"."); isOwn && token.IsIdentifier(name) && name != "_" {
				to[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(to[name], states))))
			}
		}
	}
	for _, v := range verdicts {
		add(orders.Variables, v.Variables, v.States)
		add(orders.Tables, v.Tables, v.States)
		for _, at := range v.Callbacks {
			if slices.Contains(files, at.File) {
				orders.Callbacks = append(orders.Callbacks, at)
			}
		}
		for _, f := range v.Findings {
			if !slices.Contains(files, f.At.File) {
				continue
			}
			found := sealer.Hazard{At: f.At, Cause: f.Cause}
			orders.Hazards = append(orders.Hazards, found)
			if name, isOwn := strings.CutPrefix(string(f.Seeds), p.path()+"."); isOwn && !slices.Contains(orders.Seeds[name], found) {
				orders.Seeds[name] = append(orders.Seeds[name], found)
			}
		}
		for _, allowance := range v.Allowed {
			if slices.Contains(files, allowance.File) {
				orders.Allowed = append(orders.Allowed, allowance)
			}
		}
	}
	return orders
}

// nameStates writes the state types of package main as a running program names them.
func (s *session) nameStates(v *verdict) {
	for i, name := range v.States {
		if dot := strings.LastIndex(name, "."); dot > 0 && s.packages[name[:dot]] != nil && s.packages[name[:dot]].Name == "main" {
			v.States[i] = fmt.Sprint("main", name[dot:])
		}
	}
}
