package build

import (
	"context"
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
	list     bool
}

func (f Fusion) flags() (flags []packageFlags) {
	patterns := map[string]string{}
	for _, p := range f.Only {
		patterns[p.Package] += "+x" + p.hash
	}
	for _, pkg := range f.Packages {
		pattern := "qn"
		if f.list {
			pattern = "vy"
		} else if patterns[pkg] != "" {
			pattern = "q" + patterns[pkg][1:]
		}
		flags = append(flags, packageFlags{pattern: pkg, words: []string{"-d=fmahash=" + pattern}})
	}
	return flags
}

var (
	productLine  = regexp.MustCompile(`^(.*) \[bisect-match 0x([0-9a-f]+)\]$`)
	productPlace = regexp.MustCompile(`^(.*):(\d+):\d+$`)
)

// Products lists what a build fuses in the packages of its Fusion.
func (w *Workspace) Products(ctx context.Context, v Variant) ([]Product, error) {
	v.Fusion.list = true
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
			if !filepath.IsAbs(match[1]) {
				match[1] = filepath.Join(w.dir, match[1])
			}
			places = append(places, Place{w.Original(filepath.Clean(match[1])), line})
		}
	}
	return places
}
