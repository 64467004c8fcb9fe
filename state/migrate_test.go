package state_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/state"
)

func noHook[T any](*T, *state.Old) error { return nil }

// patched loads a save of old into a later version of its type.
func patched[Now, Was any](t *testing.T, old *Was, hook func(*Now, *state.Old), rules ...state.Rule) (*Now, error) {
	t.Helper()
	now := new(Now)
	return now, schemaOf[Now](t, rules...).Migrate(withCapacities(t, schemaOf[Was](t), old), now, "2", func(v *Now, old *state.Old) error {
		if hook != nil {
			hook(v, old)
		}
		return nil
	})
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want %q", err, part)
		}
	}
}

// migratesWhole checks a load under a new version and the same types.
func migratesWhole[T any](t *testing.T, s *state.Schema[T], v *T) *T {
	t.Helper()
	data, loaded := withCapacities(t, s, v), new(T)
	if err := s.Migrate(data, loaded, "2", noHook); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(withCapacities(t, s, loaded), data) {
		t.Fatalf("the loaded state saves as other bytes:\n%s", s.Diff(v, loaded, 5))
	}
	old, _ := state.ParseCapture(data)
	if diff, _, err := s.DiffSince(old, v, 5); err != nil || !diff.Empty() || toolbox.Of(s).ChangesSince(old).List != nil {
		t.Fatalf("the state differs from its own save: %v %v\n%s", err, toolbox.Of(s).ChangesSince(old), diff)
	}
	return loaded
}

func TestAnotherVersionKeepsAllThatAPlainLoadDoes(t *testing.T) {
	graphs, slices := schemaOf[graph](t), schemaOf[windows](t)
	for seed := range graphCount() {
		migratesWhole(t, graphs, randomGraph(seed))
		migratesWhole(t, slices, randomWindows(rand.New(rand.NewPCG(seed, 0))))
	}
	art := newArtwork()
	migratesWhole(t, schemaOf[scenery](t, state.Handles("art", &art)), art.scenery())
	migratesWhole(t, schemaOf[stored](t, state.Pointees("components", (*store).typed)), newStored())
	migratesWhole(t, schemaOf[columns](t, state.Shared("spots", &sharedSpots)), newColumns())
	migratesWhole(t, schemaOf[everything](t), newEverything())
}

func TestASaveOfTheFirstReleaseMigrates(t *testing.T) {
	type later struct {
		added   string
		tenants *tenants
		board   *graph `lockstep:"was=graph"`
	}
	data, err := os.ReadFile("testdata/version1.bin")
	if err != nil {
		t.Fatal(err)
	}
	want, got := newEverything(), &later{}
	schemaOf[everything](t).Checksum(want) // so that this process has met the types in its interfaces
	err = schemaOf[later](t).Migrate(data, got, "2", func(v *later, old *state.Old) error {
		v.added = fmt.Sprintf("%q", old.Version)
		return nil
	})
	if err != nil || got.added != `""` || describe(got.board) != describe(want.graph) || got.tenants.step() != want.tenants.step() {
		t.Errorf("got %v, and the version %s", err, got.added)
	}
}

type (
	imp1 struct {
		hp     int16
		mana   int32
		friend *imp1
	}
	imp2 struct {
		friend *imp2
		health int64 `lockstep:"unhashed,was=life,was=hp"`
		spells []int32
	}
	// A horde holds a T in every way that a state can.
	horde[T any] struct {
		list    []T
		fixed   [2]T
		byName  map[string]T
		nested  map[int8]map[int8]any
		queue   ordered.Map[string, T]
		pool    ordered.Pool[T]
		chief   *T
		held    any
		pointed any
	}
)

func newHorde() *horde[imp1] {
	n := int16(0)
	next := func() imp1 {
		n++
		return imp1{hp: n, mana: 10 * int32(n)}
	}
	h := &horde[imp1]{list: []imp1{next(), next()}, fixed: [2]imp1{next(), next()}, byName: map[string]imp1{"ann": next()}, held: next(), pointed: new(next())}
	h.nested = map[int8]map[int8]any{1: {2: next()}}
	h.queue.Set("bob", next())
	gone := h.pool.Add(imp1{})
	h.chief = h.pool.Get(h.pool.Add(next()))
	h.pool.Remove(gone)
	h.chief.friend, h.list[1].friend, h.list[0].friend = &h.list[1], h.chief, &h.fixed[1]
	return h
}

var impRenamed = state.Register[imp2]("imp").Formerly("state_test.imp1")

func TestEachReachesEveryValueOfAType(t *testing.T) {
	_, err := patched[horde[imp2]](t, newHorde(), nil, impRenamed)
	wantError(t, err, "fixed[0].mana: this int32 has no home", "state.Take", "Drop")
	count := 0
	h, err := patched(t, newHorde(), func(h *horde[imp2], old *state.Old) {
		ann := h.byName["ann"]
		bob, _ := h.queue.Get("bob")
		ann.spells, bob.spells = []int32{1}, []int32{2}
		h.byName["ann"] = ann
		h.queue.Set("bob", bob)
		for imp, was := range state.Each[imp2](old) {
			imp.spells, count = append(imp.spells, state.Take[int32](was, "mana")), count+1
		}
	}, impRenamed)
	if err != nil {
		t.Fatal(err)
	}
	bob, _ := h.queue.Get("bob")
	var got []string
	for _, imp := range []imp2{h.list[1], h.fixed[0], h.byName["ann"], h.held.(imp2), *h.pointed.(*imp2), h.nested[1][2].(imp2), bob, *h.chief} {
		got = append(got, fmt.Sprint(imp.health, imp.spells))
	}
	if want := "2 [20],3 [30],5 [1 50],6 [60],7 [70],8 [80],9 [2 90],10 [100]"; strings.Join(got, ",") != want || count != 10 {
		t.Errorf("got %d: %q", count, got)
	}
	for _, pooled := range h.pool.All() {
		if pooled != h.chief || h.chief.friend != &h.list[1] || h.list[1].friend != h.chief || h.list[0].friend != &h.fixed[1] {
			t.Error("a pointer leads to a copy")
		}
	}
}

func TestPathsReachEveryValue(t *testing.T) {
	paths := []string{
		"list[0]", "list[1]", "fixed[0]", "fixed[1]", `byName["ann"]`, "held", "pointed.(*imp1)", "nested[1][2].(state_test.imp1)", `queue["bob"]`, "pool[1]",
	}
	for skipped := -1; skipped < len(paths); skipped++ {
		_, err := patched(t, newHorde(), func(_ *horde[imp2], old *state.Old) {
			for i, path := range paths {
				if got := old.Has(path + ".mana"); !got || i != skipped && state.Take[int](old, path+".mana") != 10*(i+1) {
					t.Errorf("%s has the wrong mana", path)
				}
			}
		}, impRenamed)
		if (err != nil) != (skipped >= 0) {
			t.Errorf("without path %d: %v", skipped, err)
		}
	}
	_, err := patched(t, newHorde(), func(_ *horde[imp2], old *state.Old) {
		old.Drop("list[*].mana", "fixed[*].mana", "byName[*].mana", "held.mana", "pointed.mana", "nested[*][*].mana", "queue[*].mana", "chief.mana", "never[*].was")
		if got := old.Type("held") + old.Type("list[0].hp") + old.Type("list[2]"); got != "state_test.imp1int16" || old.Has("fixed[0].friend.hp") {
			t.Errorf("got %s", got)
		}
	}, impRenamed)
	if err != nil {
		t.Error(err)
	}
}

func TestAContainerCanBecomeAnother(t *testing.T) {
	type was struct {
		scores map[string]int32
		imps   []*imp1
		chief  *imp1
	}
	type now struct {
		scores ordered.Map[string, int64]
		army   struct{ imps []*imp1 }
		chief  *imp1
	}
	old := &was{map[string]int32{"bob": 2, "ann": 1}, []*imp1{{hp: 1}, {hp: 2}}, nil}
	old.chief = old.imps[1]
	_, err := patched[now](t, old, nil)
	wantError(t, err, "scores: the data has map[string]int32 here, and this build has ordered.Map[string,int64]", "imps: this []*state_test.imp1 has no home")
	_, err = patched(t, old, func(_ *now, old *state.Old) {
		for _, score := range old.Elements("scores") {
			state.Take[int](score, "")
		}
		old.Drop("imps")
	})
	wantError(t, err, `scores["ann"].(key)`)
	got, err := patched(t, old, func(v *now, old *state.Old) {
		for _, score := range old.Elements("scores") {
			v.scores.Set(state.Take[string](score, "(key)"), state.Take[int64](score, ""))
		}
		v.army.imps = state.Take[[]*imp1](old, "imps")
	})
	if err != nil || fmt.Sprint(maps.Collect(got.scores.All())) != "map[ann:1 bob:2]" || got.chief != got.army.imps[1] {
		t.Errorf("got %+v, %v", got, err)
	}
}

func widens[Now, Was comparable](t *testing.T, old Was, want Now, alone, taken bool) {
	t.Helper()
	type one[T any] struct{ n T }
	if got, err := patched[one[Now]](t, &one[Was]{old}, nil); (err == nil) != alone || alone && got.n != want {
		t.Errorf("%T(%[1]v) as %T: got %[2]v, %v", old, got.n, err)
	}
	got, err := patched(t, &one[Was]{old}, func(v *one[Now], old *state.Old) { v.n = state.Take[Now](old, "n") })
	if (err == nil) != taken || got.n != want {
		t.Errorf("%T(%[1]v) taken as %T: got %[2]v, %v", old, got.n, err)
	}
}

func TestNoNumberChangesItsValue(t *testing.T) {
	widens(t, int8(-128), int64(-128), true, true)
	widens(t, uint32(math.MaxUint32), int64(math.MaxUint32), true, true)
	widens(t, int32(math.MinInt32), float64(math.MinInt32), true, true)
	widens(t, float32(0.1), float64(float32(0.1)), true, true)
	widens(t, float32(math.Inf(-1)), math.Inf(-1), true, true)
	widens(t, int64(-5), int8(-5), false, true)
	widens(t, int8(5), uint64(5), false, true)
	widens(t, float64(math.MinInt64), int64(math.MinInt64), false, true)
	widens(t, 0.5, float32(0.5), false, true)
	widens(t, int64(128), int8(0), false, false)
	widens(t, int8(-1), uint64(0), false, false)
	widens(t, uint64(1<<63), int64(0), false, false)
	widens(t, int32(1<<24+1), float32(0), false, false)
	widens(t, uint64(math.MaxUint64), 0.0, false, false)
	widens(t, 0.1, float32(0), false, false)
	widens(t, 1.5, 0, false, false)
	widens(t, math.NaN(), 0, false, false)
	widens(t, "1", 0, false, false)
}

func TestFieldsMoveBetweenStructs(t *testing.T) {
	type Body struct{ x, y int32 }
	type Mind struct{ mood, plan string }
	type was struct {
		Mind
		x, y, hp int32
		stats    struct{ luck int8 }
		watched  *int32
	}
	old := &was{Mind: Mind{"calm", "flee"}, x: 1, y: 2, hp: 3}
	old.stats.luck, old.watched = 4, &old.hp
	{
		type Mind struct{ mood string }
		type now struct {
			Body
			Mind
			plan    string
			luck    int16 `lockstep:"was=stats.luck"`
			hp      int32 // is new, and has the name that limits.hp had
			limits  struct{ hp int32 }
			watched *int32
		}
		got, err := patched[now](t, old, nil, state.Formerly[now]("limits.hp", "hp"))
		if err != nil || fmt.Sprint(got.x, got.y, got.mood, got.plan, got.luck, got.hp, got.limits.hp) != "1 2calmflee4 0 3" || got.watched != &got.limits.hp {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestPointersToATypeThatWasEmptyAreNotShared(t *testing.T) {
	type idle struct{ since int }
	type was struct{ modes []*struct{} }
	type now struct{ modes []*idle }
	count := 0
	got, err := patched(t, &was{[]*struct{}{{}, {}, nil}}, func(_ *now, old *state.Old) {
		for mode := range state.Each[idle](old) {
			count++
			mode.since = count
		}
	})
	if err != nil || got.modes[0].since != 1 || got.modes[1].since != 2 || got.modes[2] != nil {
		t.Errorf("got %v, %v", got.modes, err)
	}
}

func TestLostSharingAndMergedKeysAreErrors(t *testing.T) {
	type was struct {
		a, b  []int32
		hp    int32
		life  *int32
		cells map[struct{ x, y int8 }]bool
	}
	type now struct {
		a     []int32
		b     []int64
		hp    int64
		life  *int32
		cells map[struct{ x int8 }]bool
	}
	old := &was{a: []int32{1}, cells: map[struct{ x, y int8 }]bool{{1, 2}: true, {1, 3}: true}}
	old.b, old.life = old.a, &old.hp
	for i, want := range []string{"cells: the data has", "b: it shares memory", "life: it shares memory"} {
		_, err := patched(t, old, func(_ *now, old *state.Old) { old.Drop([]string{"cells", "b", "life"}[:i]...) })
		wantError(t, err, want)
	}
}

func TestAnUntypedPointerToAChangedTypeIsRefused(t *testing.T) {
	type column[T any] struct {
		rows  []T
		first unsafe.Pointer
	}
	old := &column[int16]{rows: []int16{1, 2}}
	old.first = unsafe.Pointer(&old.rows[0])
	_, err := patched[column[int64]](t, old, nil)
	wantError(t, err, "first: it is an unsafe.Pointer")
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	type now struct {
		imps  []imp2
		count int
		cache *int `lockstep:"-"`
	}
	var oldIDs, oldSeed, ids, added int
	data := marshal(t, schemaOf[struct{ imps []imp1 }](t, state.Global("next", &oldIDs), state.Global("seed", &oldSeed)), &struct{ imps []imp1 }{[]imp1{{hp: 1}}})
	s, v := schemaOf[now](t, state.Global("ids", &ids).Formerly("next"), state.Global("added", &added)), &now{[]imp2{{health: 9}}, 5, new(6)}
	ids, added = 7, 8
	before := marshal(t, s, v)
	for want, hook := range map[string]func(*now, *state.Old) error{
		"seed: this int has no home":           noHook[now],
		"the hook: too old":                    func(*now, *state.Old) error { return errors.New("too old") },
		"the hook panics at migrate_test.go:":  func(v *now, _ *state.Old) error { return fmt.Errorf("%v", v.imps[5]) },
		`reads "gold", which the data does no`: func(_ *now, old *state.Old) error { return fmt.Errorf("%d", 1/state.Take[int](old, "gold")) },
		"imps: the hook takes it as string":    func(_ *now, old *state.Old) error { return errors.New(state.Take[string](old, "imps")) },
		"has a bracket that is not closed":     func(_ *now, old *state.Old) error { return fmt.Errorf("%t", old.Has("imps[0")) },
	} {
		if wantError(t, s.Migrate(data, v, "2", hook), want); !bytes.Equal(marshal(t, s, v), before) {
			t.Errorf("%s: the target has changed", want)
		}
	}
	err := s.Migrate(data, v, "2", func(_ *now, old *state.Old) error {
		old.Drop("seed", "imps[*].mana")
		return nil
	})
	if err != nil || ids != 0 || added != 0 || v.count != 0 || *v.cache != 6 || v.imps[0].health != 1 {
		t.Errorf("got %+v, %d and %d: %v", v, ids, added, err)
	}
}

func TestAMigrationKeepsTheTargetsRoomAndPools(t *testing.T) {
	type spares struct {
		n    int
		pool sync.Pool
	}
	type was struct {
		log, empty []int8
		spares     *spares
	}
	type now struct {
		log, empty []int16
		spares     *spares
	}
	v := &now{make([]int16, 0, 50), make([]int16, 0, 60), &spares{pool: sync.Pool{New: func() any { return 1 }}}}
	err := schemaOf[now](t).Migrate(marshal(t, schemaOf[was](t), &was{[]int8{4}, []int8{}, &spares{n: 2}}), v, "", noHook)
	if err != nil || !slices.Equal(v.log, []int16{4}) || cap(v.log) != 50 || cap(v.empty) != 60 || v.spares.n != 2 || v.spares.pool.New == nil {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestReferencesIntoChangedTablesNeedTrust(t *testing.T) {
	type breed1 struct{ bite int8 }
	type breed2 struct{ speed, bite int32 }
	type pet[B any] struct{ breed *B }
	old, now := []breed1{{1}, {2}}, []breed2{{1, 1}, {5, 3}, {}}
	data := marshal(t, schemaOf[pet[breed1]](t, state.Shared("breeds", &old)), &pet[breed1]{&old[1]})
	s, v := schemaOf[pet[breed2]](t, state.Shared("breeds", &now)), new(pet[breed2])
	wantError(t, s.Migrate(data, v, "", noHook), "breed: it leads into the shared tables (breeds)", "TrustTables")
	err := s.Migrate(data, v, "", func(_ *pet[breed2], old *state.Old) error {
		old.TrustTables()
		return nil
	})
	if err != nil || v.breed != &now[1] {
		t.Errorf("got %+v, %v", v.breed, err)
	}
}

func TestFormerNamesThatMakeNoSenseAreRefused(t *testing.T) {
	type emptyName struct {
		n int `lockstep:"was="`
	}
	wantError(t, errorOf[emptyName](), `"was=name"`)
	wantError(t, errorOf[imp2](state.Formerly[imp2]("hp", "health")), `has no field "hp"; give its present name first`)
	wantError(t, errorOf[imp2](state.Formerly[imp2]("friend.health", "hp")), "no pointer")
	wantError(t, errorOf[imp2](state.Formerly[imp2]("health")), "give one or more")
	wantError(t, errorOf[imp2](state.Skip[imp2]("health").Formerly("hp")), "only a Register or a Global rule")
}

func FuzzMigrate(f *testing.F) {
	type later struct {
		horde[imp2]
		tenants *tenants
		board   *graph `lockstep:"was=graph"`
		Views   [][]int64
		Fixed   [9]int32
		First   *int32
	}
	s := schemaOf[later](f, impRenamed)
	for _, data := range [][]byte{
		withCapacities(f, schemaOf[everything](f), newEverything()), withCapacities(f, schemaOf[horde[imp1]](f), newHorde()),
		withCapacities(f, schemaOf[windows](f), randomWindows(rand.New(rand.NewPCG(1, 0)))),
	} {
		f.Add(data[:len(data)-8], "list[*].friend")
	}
	f.Fuzz(func(t *testing.T, body []byte, path string) {
		data, v := sealed(body), new(later)
		empty := s.Checksum(v)
		err := s.Migrate(data, v, "2", func(_ *later, old *state.Old) error {
			for imp, was := range state.Each[imp2](old) {
				if was.Drop("mana"); was.Type("hp") == "int16" {
					imp.health = state.Take[int64](was, "hp")
				}
			}
			if old.Drop("ByKey", "Held", "Fixed", "First"); len(path) < 40 && old.Has(path) {
				state.Take[[]*imp1](old, path)
			}
			return nil
		})
		if err != nil && (s.Checksum(v) != empty || strings.Contains(err.Error(), "the hook panics")) {
			t.Fatalf("the target was changed, or the library has panicked: %v", err)
		}
		// A value of the wrong type anywhere would crash one of these.
		saved(t, v).Restore()
		if old, err := state.ParseCapture(data); err == nil {
			toolbox.Of(s).ChangesSince(old)
			_, _, _ = s.DiffSince(old, v, 5) // damage is an error
		}
	})
}
