package plain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWordsAreQuotedWhereAShellWouldActOnThem(t *testing.T) {
	for _, c := range []struct{ word, unix, windows string }{
		{"./game", "./game", "./game"},
		{`C:\game`, `'C:\game'`, `C:\game`},
		{"my file", "'my file'", `"my file"`},
		{`my game\`, `'my game\'`, `"my game\\"`},
		{`units["a&b"]`, `'units["a&b"]'`, `"units[""a&b""]"`},
		{"it's;$(x)", `'it'\''s;$(x)'`, `'it''s;$(x)'`},
		{"", "''", `""`},
	} {
		if unix, windows := quoteForUnix(c.word), quoteForWindows(c.word); unix != c.unix || windows != c.windows {
			t.Errorf("%s is written as %s and %s", c.word, unix, windows)
		}
	}
}

func TestSingleQuotesFromCmdAreTakenOff(t *testing.T) {
	got := unquote(strings.Fields(`why 'my old game' --watch 'units[7].hp' --level='a b' '' it's 'open`))
	if want := []string{"why", "my old game", "--watch", "units[7].hp", "--level=a b", "", "it's", "'open"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPatternsBecomeFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	a, b := filepath.Join("[old]", "a.replay"), filepath.Join("[old]", "b.replay")
	if err := os.Mkdir("[old]", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{a, b, filepath.Join("[old]", "c.txt")} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := Files([]string{"[old]/*.replay", "*.none", b}); !slices.Equal(got, []string{a, b, "*.none", b}) {
		t.Errorf("got %q", got)
	}
}
