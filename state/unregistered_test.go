package state_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state"
)

type anyList struct{ Items []any }

type genericItem[T any] struct{ Value T }

func TestEveryUnregisteredTypeHasARuleThatWorks(t *testing.T) {
	type inFunction struct{ N int }
	v := &anyList{[]any{io.MultiReader(), &io.LimitedReader{}, inFunction{1}, genericItem[int8]{2}, [2]inFunction{}, map[int8]bool{}}}
	schema, err := state.NewSchema[anyList]()
	if err != nil {
		t.Fatal(err)
	}
	sum := schema.Checksum(v)
	const own = "github.com/lockstep/lockstep/state_test"
	want := []toolbox.UnregisteredType{
		{Package: "io", Name: "multiReader"},
		{Package: "io", Name: "LimitedReader", Nameable: true},
		{Package: own, Name: "inFunction"},
		{Package: own, Name: "genericItem"},
		{Name: "map[int8]bool"},
	}
	var rules []state.Rule
	for i, u := range want {
		name := strings.TrimPrefix(u.Package+"."+u.Name, ".")
		want[i].Rule = `state.RegisterNamed("` + name + `")`
		rules = append(rules, state.RegisterNamed(name))
	}
	if got := toolbox.Of(schema).UnregisteredTypes(); !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	if schema, err = state.NewSchema[anyList](rules...); err != nil {
		t.Fatal(err)
	}
	if got := schema.Checksum(v); got != sum || len(schema.Unregistered()) > 0 {
		t.Errorf("with the rules, the checksum is %x, not %x, and %v are left", got, sum, schema.Unregistered())
	}
}

func TestRegisterNamedRefusesAnUnknownName(t *testing.T) {
	_, err := state.NewSchema[anyList](state.RegisterNamed("io.noSuchReader"))
	if err == nil || !strings.Contains(err.Error(), `no type named "io.noSuchReader"`) {
		t.Errorf("got %v", err)
	}
}

func TestTypesInASharedTableNeedNoRule(t *testing.T) {
	kinds := []any{io.MultiReader()}
	schema, err := state.NewSchema[anyList](state.Shared("kinds", &kinds))
	if err != nil {
		t.Fatal(err)
	}
	schema.Checksum(&anyList{[]any{kinds[0]}})
	if rules := schema.Unregistered(); len(rules) > 0 {
		t.Errorf("got %v", rules)
	}
}
