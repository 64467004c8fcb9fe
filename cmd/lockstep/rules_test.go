package main

import (
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

const bagGame = `package game

import ("math/rand/v2"; "github.com/lockstep/lockstep"; things "example.com/game/items")

// These take the names of two imports.
type state struct{ bag []any }
type items struct{ n int8 }

type order struct{ n int8 }

var Game = lockstep.Game[state, any]{
	//Rules: registeredTypes,
	New: func(lockstep.Setup) (*state, error) { return &state{}, nil },
	Bot: func(*state, int, *rand.Rand) any { return order{1} },
	Step: func(s *state, t *lockstep.Tick[any]) {
		type local struct{ n int8 }
		switch t.Number {
		case 2:
			s.bag = append(things.All(), items{}, local{}, struct{ n int8 "a\"b\n*/" }{})
		case 30:
			s.bag = append(s.bag, things.Late{})
		}
	},
}
`

const bagItems = `package items

type Sword struct{ n int8 }
type Late struct{ n int8 }
type Box[T any] struct{ v T }
type secret struct{ n int8 }

func All() []any { return []any{&Sword{}, Box[int8]{}, []secret{{}}, map[int8]Sword{}} }
`

func TestWrittenRulesLetAFreshProcessLoad(t *testing.T) {
	t.Parallel()
	dir := userModule(t, map[string]string{"game.go": bagGame, "items/items.go": bagItems})
	before := reportOf(t, dir, 0, "check", ".", "--ticks", "20", "--write-rules", "rules.go")
	if !before.WasSkipped(report.SaveLoad) || strings.Contains(before.Skipped[0].Why, "state.Register") {
		t.Fatalf("got %+v", before)
	}
	contains(t, before.Skipped[0].Why+before.Notes[0], "--write-rules FILE", "Rules include registeredTypes")

	writeFiles(t, dir, map[string]string{"game.go": strings.Replace(bagGame, "//Rules", "Rules", 1)})
	after := reportOf(t, dir, 0, "check", ".", "--ticks", "20", "--no-skip")
	if after.Checksum != before.Checksum {
		t.Errorf("the rules changed the checksum: %+v", after)
	}
	contains(t, reportOf(t, dir, 0, "check", ".", "--ticks", "40", "--write-rules", "rules.go").Notes[0], "wrote 1 new rule to rules.go")
	contains(t, readFiles(t, dir)["rules.go"], `state2.Register[items2.Sword]("items.Sword")`, `state2.Register[items2.Late]`,
		`state2.Register[order]("game.order")`, `state2.RegisterNamed("example.com/game/items.secret")`)
}

func TestRulesGoOnlyInAFileOfTheirOwn(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir := userModule(t, map[string]string{"game.go": bagGame, "items/items.go": bagItems})
	for file, want := range map[string]string{"game.go": "did not write it", "items/rules.go": "must be in the game's package", "rules_test.go": "would not compile"} {
		contains(t, reportOf(t, dir, 2, "check", ".", "--write-rules", file).Error, want)
	}
}

func TestAGameForOnePlayerPassesNoSkip(t *testing.T) {
	t.Parallel()
	if r := reportOf(t, games, 0, "check", "./menu", "--ticks", "40", "--players", "1", "--no-skip"); !r.WasSkipped(report.Seats) || len(r.Targets) > 0 {
		t.Errorf("with one player: %+v", r)
	}
}
