package rewrite_test

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// owner splits a name such as "net/http.Client.Do" into its package and the rest.
func owner(name string) (path, member string) {
	slash := strings.LastIndex(name, "/") + 1
	last, member, _ := strings.Cut(name[slash:], ".")
	return name[:slash] + last, member
}

func TestEveryRowNamesSomethingRealAndItsPinFits(t *testing.T) {
	paths := []string{spyPath, report.Module + "/dmath"}
	for name := range hazard.All() {
		if path, _ := owner(name); !strings.Contains(path, ".") && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the listed packages: %v", err)
	}
	lookup := func(path, member string) types.Object {
		pkg := loaded[slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.PkgPath == path })].Types
		first, method, isMethod := strings.Cut(member, ".")
		object := pkg.Scope().Lookup(first)
		if isMethod && object != nil {
			object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, method)
		}
		return object
	}
	answer := lookup(spyPath, "Answer").Type()
	for name, row := range hazard.All() {
		path, member := owner(name)
		if !slices.Contains(paths, path) {
			continue
		}
		listed, with := lookup(path, member), lookup(spyPath, row.Pin.With)
		if listed == nil {
			t.Errorf("there is no %s", name)
			continue
		}
		twin := lookup(report.Module+"/dmath", listed.Name())
		fits := true
		switch row.Pin.How {
		case hazard.Answered:
			fits = with != nil && types.AssignableTo(with.Type(), answer)
		case hazard.Filtered:
			fits = with != nil && types.Identical(with.(*types.Func).Signature().Results().At(0).Type(), listed.Type())
		case hazard.Twinned:
			fits = twin != nil && types.Identical(twin.Type(), listed.Type())
		case hazard.Replaced, hazard.Received:
			fits = with != nil
		}
		if !fits || row.InDmath && twin == nil {
			t.Errorf("%s cannot be pinned or mended as its row says: %+v", name, row)
		}
	}
}
