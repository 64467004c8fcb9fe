package release

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

var notPromised = regexp.MustCompile(`/(internal|examples|cmd)(/|$)|/(check|netplay|replay|state)/harness$`)

func api(t *testing.T, v version, tags string) *apidiff.Module {
	var promised []string
	for path := range strings.FieldsSeq(rig.Go.In(v.source(t)).Run(t, "list", "./...")) {
		if !notPromised.MatchString(path) {
			promised = append(promised, path)
		}
	}
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: v.source(t), BuildFlags: []string{"-tags=" + tags}}
	loaded, err := packages.Load(config, promised...)
	if err != nil || packages.PrintErrors(loaded) > 0 || len(promised) == 0 {
		t.Fatalf("the %s's %d packages cannot be loaded: %v", v, len(promised), err)
	}
	module := &apidiff.Module{Path: rig.Library}
	for _, pkg := range loaded {
		module.Packages = append(module.Packages, pkg.Types)
	}
	return module
}

func TestTheAPIHasOnlyGrown(t *testing.T) {
	for _, tags := range []string{"", "lockstep_probe"} {
		for _, change := range apidiff.ModuleChanges(api(t, release, tags), api(t, tree, tags)).Changes {
			if !change.Compatible {
				t.Errorf("with the tags %q: %s", tags, change.Message)
			}
		}
	}
}
