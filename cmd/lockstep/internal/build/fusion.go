package build

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// NoFMAFlag turns fused multiply-add off in every package. It is one of the compiler's debugging switches.
const NoFMAFlag = "-gcflags=all=" + noFMA

const noFMA = "-d=fmahash=qn"

// Product is a multiplication that the compiler fuses into a sum.
type Product struct {
	Package string
	// Places is where the sum is: first the outermost of the calls that were inlined, and last the sum itself.
	Places []Place
	hash   string
}

// Place is a line of source.
type Place struct {
	File string
	Line int
}

// Fusion says which products some packages may fuse. The others are built as usual.
type Fusion struct {
	Packages []string
	Only     []Product
	listFrom string // the directory from which the products are being listed
}

func (f Fusion) flags() (flags []packageFlags) {
	patterns := map[string]string{}
	for _, p := range f.Only {
		patterns[p.Package] += "+x" + p.hash
	}
	for _, pkg := range f.Packages {
		words := []string{noFMA}
		if f.listFrom != "" {
			// The go command caches the list with paths from the directory that it ran in, so that is made part of the cache's key.
			words = []string{"-d=fmahash=vy", fmt.Sprintf("-env=LOCKSTEP_LISTED_FROM=%x", sha256.Sum256([]byte(f.listFrom)))}
		} else if patterns[pkg] != "" {
			words = []string{"-d=fmahash=q" + patterns[pkg][1:]}
		}
		flags = append(flags, packageFlags{pattern: pkg, words: words})
	}
	return flags
}

var (
	productLine  = regexp.MustCompile(`^(.*) \[bisect-match 0x([0-9a-f]+)\]$`)
	productPlace = regexp.MustCompile(`^(.*):(\d+):\d+$`)
	leadingDots  = regexp.MustCompile(`^\.\.?([/\\]\.\.)*`)
)

// Products lists what a build fuses in the packages of its Fusion.
func (w *Workspace) Products(ctx context.Context, v Variant) ([]Product, error) {
	v.Fusion.listFrom = w.dir
	_, printed, err := w.build(ctx, v)
	found, pkg := map[string]Product{}, ""
	for line := range strings.Lines(printed) {
		line = strings.TrimSpace(line)
		if name, isHeading := strings.CutPrefix(line, "# "); isHeading {
			pkg = name
		} else if match := productLine.FindStringSubmatch(line); match != nil {
			if places := w.places(match[1]); len(places) > 0 {
				found[pkg+" "+match[2]] = Product{pkg, places, match[2]}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Product) int { return strings.Compare(a.hash, b.hash) }), err
}

func (w *Workspace) places(text string) (places []Place) {
	for position := range strings.SplitSeq(text, "; ") {
		if match := productPlace.FindStringSubmatch(position); match != nil {
			line, _ := strconv.Atoi(match[2])
			places = append(places, Place{w.Original(w.unshorten(match[1])), line})
		}
	}
	return places
}

// unshorten undoes the go command's shortening of a path. That replaces a directory's name as text,
// so from /games/go it makes /games/golf/ball.go into .lf/ball.go.
func (w *Workspace) unshorten(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if dots := leadingDots.FindString(path); dots != "" {
		return filepath.Clean(filepath.Join(w.dir, dots) + path[len(dots):])
	}
	return filepath.Join(w.dir, path)
}
