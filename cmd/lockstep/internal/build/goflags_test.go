package build

import (
	"slices"
	"testing"
)

func TestTheUsersFlagsAreMergedWithOurs(t *testing.T) {
	w := &Workspace{Game: Game{Package: "game/rules"}, mains: []string{"game/play"}, options: Options{Tags: "mine"}}
	w.Host.Flags = `-v --tags=a,b "-ldflags=game/play=-X 'main.title=Big Game'" -ldflags=game/tool=-s '-gcflags=all=-N -l' -gcflags=game/rules=-B`
	w.takeGoFlags()
	w.user.ld[0].matches, w.user.ld[1].matches, w.user.gc[1].matches = []string{"game/play"}, []string{"game/tool"}, []string{"game/rules"}
	const link = "-ldflags=-X 'main.title=Big Game' -w"
	for _, c := range [][2][]string{
		{w.env, {"GOFLAGS=-v -buildvcs=false"}},
		{w.flags, {"-tags=a,b,mine"}},
		{w.toolFlags(Variant{NoFMA: true}), {link, "-pgo=off", NoFMAFlag, "-gcflags=all=-N -l " + noFMA, "-gcflags=game/rules=-B " + noFMA}},
		{w.toolFlags(Variant{Fusion: Fusion{Packages: []string{"game/rules", "lib"}}}), {
			link, "-pgo=off", "-gcflags=all=-N -l", "-gcflags=game/rules=-B", "-gcflags=game/rules=-B " + noFMA, "-gcflags=lib=-N -l " + noFMA,
		}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
