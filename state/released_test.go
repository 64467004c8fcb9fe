package state_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

func TestAnAddedFieldIsNeverLostInSilence(t *testing.T) {
	type armory struct{ shots map[string][2]physics.BodyDef }
	armed := &armory{map[string][2]physics.BodyDef{"rifle": {1: {Bullet: true}}}}
	plain, err := state.NewSchema[armory]()
	if err != nil {
		t.Fatal(err)
	}
	const rule = `state.Include[physics.BodyDef]("Bullet")`
	if _, err := plain.Marshal(armed); !errors.Is(err, state.ErrNotEncodable) || !strings.Contains(err.Error(), rule) {
		t.Errorf("want a refusal with %s, got %v", rule, err)
	}

	var before state.Snapshot
	plain.Save(armed, &before)
	armed.shots["rifle"] = [2]physics.BodyDef{}
	before.Restore()
	if !armed.shots["rifle"][1].Bullet {
		t.Error("a restore lost the field")
	}

	whole, err := state.NewSchema[armory](state.Include[physics.BodyDef]("Bullet"))
	if err != nil {
		t.Fatal(err)
	}
	data, err := whole.Marshal(armed)
	var loaded armory
	err = errors.Join(err, whole.Unmarshal(data, &loaded))
	if err != nil || !loaded.shots["rifle"][1].Bullet {
		t.Errorf("with the rule it loads as %v, with the error %v", loaded, err)
	}
	loaded.shots["rifle"] = [2]physics.BodyDef{}
	if whole.Checksum(&loaded) == whole.Checksum(armed) {
		t.Error("with the rule, the checksum misses the field")
	}
}

func TestASaveThatHoldsATickMigrates(t *testing.T) {
	type world struct{ last lockstep.Tick[int] }
	type patched struct {
		last lockstep.Tick[int]
		gold int
	}
	old, err := state.NewSchema[world]()
	if err != nil {
		t.Fatal(err)
	}
	now, err := state.NewSchema[patched]()
	if err != nil {
		t.Fatal(err)
	}
	data, err := old.Marshal(&world{lockstep.Tick[int]{Number: 12}})
	var loaded patched
	err = errors.Join(err, now.Migrate(data, &loaded, "2", func(*patched, *state.Old) error { return nil }))
	if err != nil || loaded.last.Number != 12 || loaded.gold != 0 {
		t.Errorf("it loads as %+v, with the error %v", loaded, err)
	}
}
