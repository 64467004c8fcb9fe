package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state"
)

// Layouts fails the test if this build could not load the saves, or read the replays, of a build whose layout is stored in dir.
//
// If all is well and the present layout is new, it adds that to dir as a text file, for you to commit.
// Where the environment variable CI is set, it writes nothing, and fails until that file is there.
func Layouts[S, I any](t testing.TB, game lockstep.Game[S, I], dir string) {
	t.Helper()
	LayoutsWith(t, game, dir, Config{})
}

// LayoutsWith is [Layouts] for a game that needs a level, or other players or ticks to show the types in its interfaces.
func LayoutsWith[S, I any](t testing.TB, game lockstep.Game[S, I], dir string, config Config) {
	t.Helper()
	b, err := playBuild(game, config)
	if err != nil {
		t.Fatal(err)
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
		return
	}
	now, isStored, failed := b.layout(), false, false
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != layoutExtension {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		old, err := readLayout(path)
		if err == nil && old.equal(now) {
			isStored = true
		} else if err == nil {
			err = b.admits(old)
		}
		if err != nil {
			failed = true
			t.Errorf("%s: %v", path, err)
		}
	}
	if !isStored && !failed {
		store(t, dir, now)
	}
}

// build is the game as it is now.
type build[S, I any] struct {
	game   lockstep.Game[S, I]
	sim    *lockstep.Sim[S, I]
	inputs *input.Codec[I]
}

// playBuild has bots play, so that the schemas meet the types in interfaces.
func playBuild[S, I any](game lockstep.Game[S, I], config Config) (*build[S, I], error) {
	setup := lockstep.Setup{Seed: cmp.Or(config.Seed, trial.DefaultSeed), Players: cmp.Or(config.Players, trial.DefaultPlayers), Level: config.Level, Headless: true}
	sim, err := lockstep.NewSim(game, setup)
	if err != nil {
		return nil, err
	}
	codec, err := input.NewCodec[I](sim.Schema())
	dice, inputs := setup.Rand("bots"), make([]I, setup.Players)
	for sim.Checksum(); err == nil && sim.Tick() < cmp.Or(config.Ticks, trial.DefaultTicks); sim.Checksum() {
		for player := range inputs {
			inputs[player] = sim.Bot(player, dice)
			_, _ = codec.Clone(inputs[player]) // Step reports an input that cannot be encoded
		}
		err = sim.Step(inputs...)
	}
	if err != nil {
		return nil, err
	}
	_, _ = sim.Marshal() // for unhashed fields; a state that cannot be saved still has a layout
	return &build[S, I]{game, sim, codec}, nil
}

func (b *build[S, I]) layout() (l storedLayout) {
	l = storedLayout{version: b.game.Version, inSaves: true, input: toolbox.Of(b.inputs.Schema).Layout()}
	b.sim.With(func(*S) { l.state = toolbox.Of(b.sim.Schema()).Layout() })
	return l
}

const ifUnshipped = "If no build with this layout has shipped, delete the file."

func (b *build[S, I]) admits(old storedLayout) error {
	changes, err := b.try(old, nil)
	isCurrent := err == nil && len(changes.List) == 0 && old.savedVersion() == b.game.Version // the hook never sees such a save
	if b.game.Migrate != nil && !isCurrent {
		changes, err = b.try(old, func(v *S, save *state.Old) error { return b.game.Migrate(v, save, b.sim.Setup()) })
	}
	switch {
	case errors.Is(err, toolbox.ErrBadLayout):
		return fmt.Errorf("%w; %s", err, restoreIt)
	case b.game.Migrate == nil && len(changes.List) > 0:
		return fmt.Errorf("saves of version %q would no longer load:\n%s\nSet Game.Migrate, which turns on loading across versions. %s", old.version, indent(changes.List, nil), ifUnshipped)
	case err != nil:
		return fmt.Errorf("saves of version %q would no longer load:\n%s\nThat save was made up, and the hook got the Version %q. %s",
			old.version, indent(changes.List, err), old.savedVersion(), ifUnshipped)
	}
	return b.readsInputs(old)
}

func (b *build[S, I]) try(old storedLayout, hook func(*S, *state.Old) error) (changes toolbox.LayoutChanges, err error) {
	b.sim.With(func(v *S) {
		changes, err = toolbox.Of(b.sim.Schema()).TryLayout(old.state, old.savedVersion(), v, hook)
	})
	return changes, err
}

func (b *build[S, I]) readsInputs(old storedLayout) error {
	changes, err := toolbox.Of(b.inputs.Schema).TryLayout(old.input, "", new(I), nil)
	if _, converts := b.game.OldInputs[old.version]; errors.Is(err, toolbox.ErrBadLayout) {
		return fmt.Errorf("%w; %s", err, restoreIt)
	} else if !changes.Shifted || converts {
		return nil
	}
	return fmt.Errorf("replays of version %[1]q would no longer play, because the input type has changed:\n%s\n"+
		"Give the Game a new Version, and OldInputs[%[1]q] = lockstep.InputFrom(convert) with a copy of the old type. %[3]s",
		old.version, indent(changes.List, nil), ifUnshipped)
}

func indent(changes []string, err error) string {
	if err != nil {
		changes = append(slices.Clip(changes), err.Error())
	}
	return "  " + strings.Join(changes, "\n  ")
}

var unsafeInName = regexp.MustCompile(`[^0-9a-z._-]+`)

func store(t testing.TB, dir string, l storedLayout) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Errorf("%s does not have the layout of this build; run this test without CI set, and commit the file that it writes", dir)
		return
	}
	name := "v" + unsafeInName.ReplaceAllString(strings.TrimPrefix(strings.ToLower(l.version), "v"), "_")
	path := filepath.Join(dir, name+layoutExtension)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			break
		}
		path = filepath.Join(dir, fmt.Sprintf("%s+%d%s", name, n, layoutExtension))
	}
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(path, []byte(l.text()), 0o666)); err != nil {
		t.Errorf("cannot store the layout of this build: %v", err)
		return
	}
	t.Logf("wrote %s; commit it", path)
}
