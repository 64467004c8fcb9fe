package state_test

import (
	"bytes"
	"container/list"
	"errors"
	"fmt"
	"math/big"
	randv1 "math/rand"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lockstep/lockstep/ordered"

	"github.com/lockstep/lockstep/state"
)

type tenants struct {
	pcg, chacha *rand.Rand
	old         *randv1.Rand
	gold        big.Int
	share       *big.Rat
	exact       *big.Float
	when, local time.Time
	zone        *time.Location
	queue       list.List
	cursor      *list.Element
	log         strings.Builder
	buffer      bytes.Buffer
	pattern     *regexp.Regexp
	mu          sync.Mutex
	lock        *sync.RWMutex
	once        sync.Once
	pool        sync.Pool
	table       sync.Map
	count       atomic.Int64
	latest      atomic.Pointer[int]
	column      reflect.Value
	private     reflect.Value
	types       map[reflect.Type]int
	failure     error
	items       ordered.Map[string, *big.Int]
	units       ordered.Pool[sprite]
	selected    *sprite
}

func newTenants() *tenants {
	w := &tenants{
		pcg: rand.New(rand.NewPCG(1, 2)), chacha: rand.New(rand.NewChaCha8([32]byte{1})), old: randv1.New(randv1.NewSource(1)),
		share: big.NewRat(1, 3), exact: big.NewFloat(0.1).SetPrec(200), zone: time.FixedZone("game", 3600),
		local: time.Unix(5, 0), pattern: regexp.MustCompile("a+"), lock: new(sync.RWMutex), failure: errors.New("none"),
		column: reflect.New(reflect.ArrayOf(3, reflect.TypeFor[int32]())).Elem(), private: reflect.ValueOf(&sprite{4}).Elem().Field(0),
		types: map[reflect.Type]int{reflect.TypeFor[sprite](): 1, reflect.TypeFor[int](): 2},
	}
	w.when, w.pool.New = time.Date(2000, 1, 1, 0, 0, 0, 0, w.zone), func() any { return 1 }
	w.gold.SetInt64(-3)
	w.cursor = w.queue.PushBack(0)
	w.latest.Store(new(0))
	w.selected = w.units.Get(w.units.Add(sprite{1}))
	return w
}

// step changes every tenant and returns all that can be seen of them.
func (w *tenants) step() string {
	n := w.pcg.IntN(100) + w.chacha.IntN(100) + w.old.Intn(100)
	w.gold.Lsh(&w.gold, 40)
	w.share.Add(w.share, big.NewRat(1, int64(n+1)))
	w.exact.Quo(w.exact, big.NewFloat(3))
	w.when, w.local = w.when.Add(time.Duration(n)), w.local.Add(time.Hour)
	w.cursor = w.queue.InsertBefore(n, w.cursor)
	w.queue.MoveToBack(w.queue.Front())
	fmt.Fprint(&w.log, n)
	fmt.Fprint(&w.buffer, n, n)
	w.once.Do(func() { n += 1000 })
	w.pool.Put(new(n))
	previous, _ := w.table.Swap(n%2, n)
	*w.latest.Load() += n
	w.column.Index(1).SetInt(w.column.Index(1).Int() + int64(n))
	w.types[reflect.TypeFor[sprite]()]++
	w.items.Set(fmt.Sprint(n%4), &w.gold)
	w.items.Delete("1")
	w.selected.frame += n
	w.lock.Lock()
	defer w.lock.Unlock()
	seen := fmt.Sprintln(n, &w.gold, w.share, w.exact, w.when, w.local, w.zone, w.log.String(), string(w.buffer.Next(3)), w.pattern.FindString("baab"),
		previous, w.count.Add(1), *w.latest.Load(), w.column, w.private, w.types[reflect.TypeFor[sprite]()], w.failure, w.items.Len())
	for e := w.queue.Back(); e != nil; e = e.Prev() {
		seen += fmt.Sprint(" ", e.Value)
	}
	for _, unit := range w.units.All() {
		seen += fmt.Sprint(" ", *unit)
	}
	return seen
}

func TestStandardTypesRestoreAndLoad(t *testing.T) {
	s, w := schemaOf[tenants](t), newTenants()
	for tick := range 6 {
		if unseen := s.Audit(w); len(unseen) > 0 {
			t.Fatalf("unseen: %v", unseen)
		}
		snapshot, loaded, before := saved(t, w), reloaded(t, s, w), s.Capture(w)
		want := w.step()
		if changed := before.Diff(s.Capture(w), 100).String(); tick == 0 {
			for name := range strings.FieldsSeq("pcg chacha old gold share exact when local queue log buffer once table count latest column types selected") {
				if !strings.Contains(changed, name) {
					t.Errorf("the change to %s does not show in\n%s", name, changed)
				}
			}
		}
		w.step()
		snapshot.Restore()
		if restored, fromLoad := w.step(), loaded.step(); restored != want || fromLoad != want {
			t.Fatalf("tick %d:\nplayed   %s\nrestored %s\nloaded   %s", tick, want, restored, fromLoad)
		}
	}
}

func TestLocksAreNeitherComparedNorRestored(t *testing.T) {
	s, w := schemaOf[tenants](t), newTenants()
	sum := s.Checksum(w)
	w.mu.Lock()
	snapshot := saved(t, w)
	if s.Checksum(w) != sum {
		t.Error("a held lock changes the checksum")
	}
	w.mu.Unlock()
	if snapshot.Restore(); !w.mu.TryLock() {
		t.Error("a restore locked the mutex again")
	}
}

func TestRestoreLeavesABuildersStringsAlone(t *testing.T) {
	var b strings.Builder
	b.Grow(100)
	snapshot := saved(t, &b)
	b.WriteString("shown")
	shown := b.String()
	snapshot.Restore()
	if b.WriteString("other"); shown != "shown" {
		t.Errorf("a string changed to %q", shown)
	}
}

// A gauge's cache is private layout.
type gauge struct{ level, cache int }

func (g *gauge) StateForm() (string, any) { return "gauge/1", &struct{ Level int }{g.level} }

func (g *gauge) LoadStateForm(form any) error {
	level := form.(*struct{ Level int }).Level
	if level < 0 {
		return errors.New("a level cannot be negative")
	}
	*g = gauge{level, 2 * level}
	return nil
}

func TestLogicalForms(t *testing.T) {
	type tank struct {
		gauge
		fuel int
	}
	type world struct {
		tank   tank
		byName map[gauge]gauge
		held   any
	}
	s := schemaOf[world](t)
	w := &world{tank{gauge{1, 99}, 7}, map[gauge]gauge{{2, 4}: {3, 0}}, gauge{4, 0}}
	want := &world{tank{gauge{1, 2}, 7}, map[gauge]gauge{{2, 4}: {3, 6}}, gauge{4, 8}}
	if got := reloaded(t, s, w); !reflect.DeepEqual(got, want) {
		t.Errorf("loaded %+v, want %+v", got, want)
	}
	w.tank.level, w.tank.fuel = -1, 8
	if got := s.Diff(w, want, 5).String(); got != "tank.fuel         8 != 7\ntank.gauge.Level  -1 != 1\n" {
		t.Errorf("diff:\n%s", got)
	}
	err := s.Unmarshal(marshal(t, s, w), want)
	if err == nil || !strings.Contains(err.Error(), "tank.gauge: a level cannot be negative") || want.tank != (tank{gauge{1, 2}, 7}) {
		t.Errorf("loading a bad form: %v, leaving %+v", err, want.tank)
	}
}

// Script engines keep such a view of their own slices.
func TestTheAddressInASliceHeaderIsRestoredAndNotCompared(t *testing.T) {
	type header = reflect.SliceHeader //nolint:staticcheck // dependencies still use it
	view := func(address uintptr, length int) *header {
		h := new(header)
		h.Data, h.Len = address, length
		return h
	}
	s, a := schemaOf[header](t), view(1, 2)
	if s.Checksum(a) != s.Checksum(view(3, 2)) || s.Checksum(a) == s.Checksum(view(1, 3)) {
		t.Error("the address counts, or the length does not")
	}
	var snapshot state.Snapshot
	s.Save(a, &snapshot)
	a.Data++
	if snapshot.Restore(); a.Data != 1 {
		t.Errorf("the address is %d after a restore", a.Data)
	}
}
