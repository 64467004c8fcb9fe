package sealing

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/scan"
)

// listed is a package as the go command describes it.
type listed struct {
	ImportPath, Name, Dir    string
	ForTest, Export, BuildID string
	GoFiles, CompiledGoFiles []string
	Imports                  []string
	ImportMap                map[string]string
	Standard, DepOnly        bool
	Module                   *packages.Module

	imports []*listed
	key     string // changes with anything that it or its dependencies hold
	source  *sealer.Source
}

// path leaves out which test it is built for.
func (p *listed) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	return path
}

func (p *listed) absolute(names []string) (paths []string) {
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(p.Dir, name)
		}
		paths = append(paths, name)
	}
	return paths
}

// libraryModules are Lockstep and what it links on its own behalf.
var libraryModules = []string{report.Module, "github.com/zeebo/xxh3", "github.com/klauspost/cpuid", "github.com/klauspost/compress", "golang.org/x/sys"}

// IsLibrary reports whether a package is Lockstep's own, and not a game's.
func IsLibrary(path string) bool {
	if strings.HasPrefix(path, report.Module+"/examples/") || strings.Contains(path, "/testdata/") {
		return false
	}
	return slices.ContainsFunc(libraryModules, func(module string) bool { return path == module || strings.HasPrefix(path, module+"/") })
}

func (p *listed) canBeSealed() bool {
	return !p.Standard && !IsLibrary(p.path()) && !scan.IsListed(p.path()) && !strings.HasSuffix(p.ImportPath, ".test")
}

// isRead reports whether the analysis follows values through a package.
func (p *listed) isRead() bool {
	return !scan.IsListed(p.path()) && (!p.Standard || scan.IsContainer(p.ImportPath))
}

// list compiles the packages as they are, for their export data. A package comes after those that it imports.
func (s *session) list(ctx context.Context, patterns ...string) (added []*listed, err error) {
	args := slices.Concat([]string{"list"}, s.Flags, []string{
		"-deps", "-export", "-compiled", "-pgo=off", "-buildvcs=false",
		"-json=ImportPath,Name,Dir,ForTest,Export,BuildID,GoFiles,CompiledGoFiles,Imports,ImportMap,Standard,DepOnly,Module",
	})
	if s.Tests {
		args = append(args, "-test")
	}
	out, err := s.Go(ctx, append(args, patterns...)...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		p := new(listed)
		if err = decoder.Decode(p); err != nil || s.packages[p.ImportPath] != nil {
			continue
		}
		parts := []string{p.ImportPath, p.Dir, p.BuildID}
		for _, path := range p.Imports {
			if imported := s.packages[path]; imported != nil {
				p.imports, parts = append(p.imports, imported), append(parts, imported.key)
			}
		}
		p.key, s.packages[p.ImportPath], added = digest(parts), p, append(added, p)
	}
	return added, err
}

// listRunTime looks for what sealed code imports, which a program that has no game may lack.
func (s *session) listRunTime(ctx context.Context) error {
	if s.packages[hazard.SealedPackage] != nil {
		return nil
	}
	if s.packages[report.Module] != nil {
		return fmt.Errorf("the library in go.mod is too old for a sealed build; update it with: go get %s", report.Module)
	}
	if _, err := s.Go(ctx, slices.Concat([]string{"list"}, s.Flags, []string{hazard.SealedPackage})...); err != nil {
		return fmt.Errorf("a sealed build imports %s, which this module cannot find; run: go get %[1]s", hazard.SealedPackage)
	}
	return nil
}

// closure returns some packages and all that they import, as far as a test lets it go.
func closure(from []*listed, enters func(*listed) bool) []*listed {
	found, seen := slices.Clone(from), map[*listed]bool{}
	for _, p := range from {
		seen[p] = true
	}
	for i := 0; i < len(found); i++ {
		for _, p := range found[i].imports {
			if !seen[p] && enters(p) {
				seen[p], found = true, append(found, p)
			}
		}
	}
	return found
}
