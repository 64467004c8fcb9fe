package state_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/state"
)

// texture stands for a library's image: nothing in it can be saved, and drawing changes it.
type texture struct {
	draws  int
	upload func()
}

func (*texture) Close() error { return nil }

func newTexture() *texture { return &texture{upload: func() {}} }

type atlas struct{ frames []*texture }

type artwork struct {
	List    []*texture
	byName  map[string][2]*texture
	atlases map[struct{ X, Y int8 }]*atlas
	Other   []any
}

func newArtwork() artwork {
	return artwork{
		List: []*texture{newTexture(), newTexture()}, byName: map[string][2]*texture{"imp": {1: newTexture()}},
		atlases: map[struct{ X, Y int8 }]*atlas{{1, 2}: {frames: []*texture{newTexture()}}}, Other: []any{os.Stdout},
	}
}

type scenery struct {
	Shown  []*texture
	Closer io.Closer
	Out    *os.File
	Uses   map[*texture]int
}

func (a *artwork) scenery() *scenery {
	frame := a.atlases[struct{ X, Y int8 }{1, 2}].frames[0]
	return &scenery{[]*texture{a.List[1], a.byName["imp"][1], frame, nil}, a.List[0], os.Stdout, map[*texture]int{a.List[0]: 1, frame: 1}}
}

func TestHandlesAreSavedByTheirPlace(t *testing.T) {
	here, there := newArtwork(), newArtwork()
	a, b := schemaOf[scenery](t, state.Handles("art", &here)), schemaOf[scenery](t, state.Handles("art", &there))
	w, want, loaded := here.scenery(), there.scenery(), new(scenery)
	if err := b.Unmarshal(marshal(t, a, w), loaded); err != nil {
		t.Fatal(err)
	}
	for i := range want.Shown {
		if loaded.Shown[i] != want.Shown[i] {
			t.Errorf("handle %d is not that of the other table", i)
		}
	}
	if loaded.Closer != want.Closer || loaded.Out != os.Stdout || loaded.Uses[there.List[0]] != 1 || a.Checksum(w) != b.Checksum(loaded) {
		t.Errorf("got %+v", loaded)
	}
	loaded.Shown[1] = want.Shown[2]
	if got, want := a.Capture(w).Diff(b.Capture(loaded), 5).String(), "Shown[1]  art.byName[\"imp\"][1] != art.atlases[{1, 2}].frames[0]\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestHandlesAreNeverEntered(t *testing.T) {
	table := []any{newTexture()}
	s, w := schemaOf[scenery](t, state.Handles("art", &table)), &scenery{Shown: []*texture{table[0].(*texture)}}
	var snapshot state.Snapshot
	s.Save(w, &snapshot)
	sum := s.Checksum(w)
	w.Shown[0].draws++
	if snapshot.Restore(); w.Shown[0].draws != 1 || s.Checksum(w) != sum {
		t.Error("a handle's insides were restored or compared")
	}
}

func TestATableOfHandlesCanBeFilledLateOrAgain(t *testing.T) {
	var table map[string]*texture
	var held []any
	s := schemaOf[anyList](t, state.Handles("art", &table), state.Handles("held", new(func() []any { return held })))
	s.Checksum(new(anyList))
	table, held = map[string]*texture{"imp": newTexture()}, []any{&callbacks{onHit: func() {}}}
	w := &anyList{[]any{table["imp"], held[0]}}
	sum, data := s.Checksum(w), marshal(t, s, w)
	table["imp"] = newTexture()
	var loaded anyList
	if err := s.Unmarshal(data, &loaded); err != nil || loaded.Items[0] != table["imp"] || s.Checksum(&loaded) != sum || s.Checksum(w) != sum {
		t.Errorf("got %v, with the error %v", loaded, err)
	}
	table = nil
	err := schemaOf[anyList](t, state.Handles("art", &table)).Unmarshal(data, &loaded)
	if err == nil || !strings.Contains(err.Error(), "fill the tables before loading") {
		t.Errorf("with an empty table: %v", err)
	}
}

func TestAHandleInNoTableNamesTheRule(t *testing.T) {
	table := []*texture{newTexture()}
	_, err := schemaOf[scenery](t, state.Handles("art", &table)).Marshal(&scenery{Shown: []*texture{table[0], newTexture()}})
	if !errors.Is(err, state.ErrNotEncodable) || !strings.Contains(err.Error(), `Shown[1]: a *state_test.texture that is in no table of state.Handles ("art")`) {
		t.Errorf("got %v", err)
	}
	if unseen := schemaOf[scenery](t).Audit(&scenery{Out: os.Stdout}); len(unseen) != 1 || !strings.Contains(unseen[0].Why, "state.Handles") {
		t.Errorf("with no rule: %v", unseen)
	}
}

func TestEveryFieldWithAHandleInNoTableIsListed(t *testing.T) {
	type unit struct {
		face, shadow *texture
		worn         any
	}
	type army struct {
		units  []*unit
		byName map[string]*texture
	}
	table := []*texture{newTexture()}
	v := &army{byName: map[string]*texture{"flag": newTexture()}}
	for range 3 {
		v.units = append(v.units, &unit{table[0], newTexture(), newTexture()})
	}
	got := map[string]int{}
	for _, u := range schemaOf[army](t, state.Handles("art", &table)).Audit(v) {
		got[u.Path] = u.Count
	}
	if want := map[string]int{`byName["flag"]`: 1, "units[0].shadow": 3, "units[0].worn": 3}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAnInputCanHoldAHandle(t *testing.T) {
	table := []*texture{newTexture()}
	if got, _ := recodeCompact(t, []*texture{table[0]}, state.Handles("art", &table)); (*got)[0] != table[0] {
		t.Error("the handle was copied")
	}
}

func TestATableMayBeSharedAndHoldHandles(t *testing.T) {
	type kind struct {
		HP   int
		Look *texture
	}
	type unit struct {
		Kind *kind
		Look *texture
	}
	schemaFor := func(kinds *[]kind) *state.Schema[unit] {
		return schemaOf[unit](t, state.Shared("kinds", kinds), state.Handles("kinds", kinds))
	}
	ours, theirs := []kind{{1, newTexture()}, {2, newTexture()}}, []kind{{1, newTexture()}, {2, newTexture()}}
	data := marshal(t, schemaFor(&ours), &unit{&ours[1], ours[0].Look})
	theirs[0].Look.draws++
	var loaded unit
	if err := schemaFor(&theirs).Unmarshal(data, &loaded); err != nil || loaded != (unit{&theirs[1], theirs[0].Look}) {
		t.Errorf("the load gave %v, with the error %v", loaded, err)
	}
	if _, err := state.NewSchema[unit](state.Global("a", &ours), state.Handles("b", &ours)); err == nil {
		t.Error("a table of handles was accepted as state too")
	}
}
