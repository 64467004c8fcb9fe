package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

type (
	hero1 struct {
		HP, Mana int32
		Next     *hero1
	}
	hero2 struct {
		HP   int64
		Next *hero2
	}
	// No match of these games fills any of it in.
	realm[Hero any] struct {
		Party  []Hero
		ByName ordered.Map[string, Hero]
		Pool   ordered.Pool[Hero]
		Anyone any
		Land   paged.Grid[struct{ height int16 }]
		Bodies physics.World
	}
)

func realmGame[Hero, I any](version string, hook func(*realm[Hero], *state.Old)) lockstep.Game[realm[Hero], I] {
	g := lockstep.Game[realm[Hero], I]{
		Version: version, Rules: []state.Rule{state.Register[Hero]("hero")},
		New: func(lockstep.Setup) (*realm[Hero], error) { return new(realm[Hero]), nil }, Step: func(*realm[Hero], *lockstep.Tick[I]) {},
	}
	if hook != nil {
		g.Migrate = func(r *realm[Hero], old *state.Old, _ lockstep.Setup) error {
			hook(r, old)
			return nil
		}
	}
	return g
}

type complaints struct {
	testing.TB
	strings.Builder
}

func (c *complaints) Errorf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// layouts wants the check to fail with all the phrases, or to pass if there are none.
func layouts[S, I any](t testing.TB, game lockstep.Game[S, I], dir string, phrases ...string) {
	t.Helper()
	c := &complaints{TB: t}
	if check.LayoutsWith(c, game, dir, check.Config{Ticks: 1}); len(phrases) == 0 && c.Len() > 0 {
		t.Errorf("it fails with %s", c.String())
	}
	for _, phrase := range phrases {
		if !strings.Contains(c.String(), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, c.String())
		}
	}
}

func shippedLayout(t testing.TB) (dir string) {
	t.Setenv("CI", "")
	dir = filepath.Join(t.TempDir(), "layouts")
	layouts(t, realmGame[hero1, bool]("1/é", nil), dir)
	return dir
}

func TestALayoutFailsUntilTheHookCoversEveryLoss(t *testing.T) {
	dir := shippedLayout(t)
	layouts(t, realmGame[hero2, bool]("2", nil), dir, `v1_.layout: saves of version "1/é" would no longer load`, "hero.Mana is gone", "hero.HP was int32, and is int64", "Set Game.Migrate")
	layouts(t, realmGame[hero2, bool]("2", func(*realm[hero2], *state.Old) {}), dir, ".Mana: this int32 has no home")
	layouts(t, realmGame[hero2, bool]("2", func(_ *realm[hero2], old *state.Old) {
		old.Drop("Party[*].Mana", "ByName", "Pool", "Anyone")
	}), dir, "Party[0].Next.Mana")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("a layout that fails was stored: %v", entries)
	}
	whole := realmGame[hero2, bool]("2", func(r *realm[hero2], old *state.Old) {
		for hero, was := range state.Each[hero2](old) {
			hero.HP = 100 * r.Party[hero.HP].HP / state.Take[int64](was, "Mana") // made-up zeros are no good for this
			r.Party[1].HP = 1
		}
	})
	t.Setenv("CI", "true")
	layouts(t, whole, dir, "does not have the layout of this build")
	t.Setenv("CI", "")
	layouts(t, whole, dir)
	t.Setenv("CI", "true")
	layouts(t, whole, dir)
	whole.Rules = nil
	layouts(t, whole, dir, "the type hero is gone")
}

func TestALayoutCoversTheInputType(t *testing.T) {
	type keys struct{ Jump, Duck bool }
	dir, game := shippedLayout(t), realmGame[hero1, keys]("2", nil)
	layouts(t, game, dir, `replays of version "1/é" would no longer play`, `OldInputs["1/é"]`)
	game.OldInputs = map[string]lockstep.OldInput[keys]{"1/é": lockstep.InputFrom(func(jump bool) keys { return keys{Jump: jump} })}
	layouts(t, game, dir)
	renamed, swapped := realmGame[hero1, struct{ Hop, Duck bool }]("3", nil), realmGame[hero1, struct{ Duck, Jump bool }]("3", nil)
	if err := os.Remove(filepath.Join(dir, "v1_.layout")); err != nil {
		t.Fatal(err)
	}
	layouts(t, swapped, dir, "in another order")
	layouts(t, renamed, dir)
}

func TestALayoutFileSurvivesEditors(t *testing.T) {
	dir := shippedLayout(t)
	path := filepath.Join(dir, "v1_.layout")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("CI", "true")
	text := string(data)
	for edited, want := range map[string]string{
		"\ufeff" + strings.ReplaceAll(text, "\n", " \r\n"):                 "",
		strings.TrimSpace(strings.ReplaceAll(text, "\t", "    ")):          "",
		"# ours\n" + strings.Replace(text, "\tMana", "\t# old\n\tMana", 1): "",
		strings.Join(strings.Split(text, ""), "\x00"):                      "UTF-16",
		text[:len(text)/2]: "cut short",
		"":                 "not a layout",
		strings.Replace(text, "layout 1", "layout 2", 1):             "update Lockstep",
		strings.Replace(text, "[input]", "<<<<<<< ours\n[input]", 1): "merge conflict",
		strings.Replace(text, "root ", "root no", 1):                 `line 7: the type "nocheck_test.realm`,
	} {
		if err := os.WriteFile(path, []byte(edited), 0o644); err != nil {
			t.Fatal(err)
		}
		if want != "" {
			layouts(t, realmGame[hero1, bool]("1/é", nil), dir, want)
			continue
		}
		layouts(t, realmGame[hero1, bool]("1/é", nil), dir)
		layouts(t, realmGame[hero2, bool]("2", nil), dir, "hero.Mana is gone")
	}
}

func FuzzLayouts(f *testing.F) {
	data, err := os.ReadFile(filepath.Join(shippedLayout(f), "v1_.layout"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Setenv("CI", "true")
	dir, game := f.TempDir(), realmGame[hero2, bool]("2", func(_ *realm[hero2], old *state.Old) { old.Drop("Party[*].Next") })
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, "old.layout"), data, 0o644); err != nil {
			t.Fatal(err)
		}
		layouts(t, game, dir, dir) // either the file is at fault, or the present layout is missing
	})
}
