package build

import (
	"fmt"
	"strings"
	"testing"
)

func TestArgumentsSplitAsTheGoCommandDoes(t *testing.T) {
	for line, want := range map[string]string{
		"build -o out -tags=a,b --race . ./b --explain": "[-o=out -tags=a,b -race=true -explain=true] [. ./b] []",
		"run -exec wine . -v x.go --explain":            "[-exec=wine] [.] [-v x.go --explain]",
		"run a.go b.go c -o":                            "[] [a.go b.go] [c -o]",
		"test ./a ./b -run X -v -level 3 -count 1":      "[-run=X -v=true -count=1] [./a ./b] [-level 3]",
		"test -test.run X . -args -tags y":              "[-run=X] [.] [-args -tags y]",
		"test -update ./golden":                         "[] [] [-update ./golden]",
	} {
		words := strings.Fields(line)
		if a := parseGoArguments(words[0], words[1:]); fmt.Sprint(a.flags, a.patterns, a.rest) != want {
			t.Errorf("%s: %v", line, a)
		}
	}
}

func TestFusionStaysOffUnderTheUsersCompilerFlags(t *testing.T) {
	c := NewCommand("build", []string{"-gcflags", "all=-N -l", "-gcflags=-m"})
	c.w = &Workspace{Host: Host{Target: "arm64"}}
	const want = "[-gcflags=all=-d=fmahash=qn -gcflags=all=-N -l -d=fmahash=qn -gcflags=-m -d=fmahash=qn]"
	if got := fmt.Sprint(c.flags(c.own)); got != want {
		t.Error(got)
	}
}
