package migrate_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/state/internal/layout"
	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/migrate"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A model is a random type in two versions: 0 before a patch, and 1 after it.
type model struct {
	types     [2]reflect.Type
	key, elem *model
	fields    []modelField // those of the old version
}

type modelField struct {
	*model
	names [2]string
	lost  bool // the patch removes it, or gives it a type that does not fit
}

type inventor struct {
	*rand.Rand
	structs []*model
	names   int
}

func typesOf(old, now any) [2]reflect.Type {
	return [2]reflect.Type{reflect.TypeOf(old), reflect.TypeOf(now)}
}

var (
	keyTypes  = [][2]reflect.Type{typesOf("", ""), typesOf(int8(0), int8(0)), typesOf(int16(0), int64(0)), typesOf(uint8(0), int16(0))}
	leafTypes = append([][2]reflect.Type{
		typesOf(false, false), typesOf(0, 0), typesOf(uint32(0), uint64(0)), typesOf(uint32(0), int64(0)),
		typesOf(float32(0), float32(0)), typesOf(float32(0), 0.0), typesOf(int32(0), 0.0), typesOf(complex64(0), 0i),
	}, keyTypes...)
)

func (r *inventor) invent(depth int) *model {
	wrap := func(elem *model, of func(version int, elem reflect.Type) reflect.Type) *model {
		return &model{elem: elem, types: [2]reflect.Type{of(0, elem.types[0]), of(1, elem.types[1])}}
	}
	choice := r.IntN(10)
	switch {
	case depth == 0 || choice < 2:
		return &model{types: leafTypes[r.IntN(len(leafTypes))]}
	case choice == 2:
		return wrap(r.invent(depth-1), func(_ int, t reflect.Type) reflect.Type { return reflect.SliceOf(t) })
	case choice == 3:
		growth := r.IntN(2)
		return wrap(r.invent(depth-1), func(version int, t reflect.Type) reflect.Type { return reflect.ArrayOf(2+version*growth, t) })
	case choice == 4:
		key := &model{types: keyTypes[r.IntN(len(keyTypes))]}
		m := wrap(r.invent(depth-1), func(version int, t reflect.Type) reflect.Type { return reflect.MapOf(key.types[version], t) })
		m.key = key
		return m
	case choice < 8 && len(r.structs) > 0:
		known := r.structs[r.IntN(len(r.structs))]
		if choice == 5 {
			return wrap(known, func(_ int, t reflect.Type) reflect.Type { return reflect.SliceOf(t) })
		}
		return wrap(known, func(_ int, t reflect.Type) reflect.Type { return reflect.PointerTo(t) })
	}
	return r.inventStruct(depth)
}

func (r *inventor) name() string {
	r.names++
	return fmt.Sprint("F", r.names)
}

func (r *inventor) inventStruct(depth int) *model {
	m := new(model)
	var fields [2][]reflect.StructField
	for i := range 2 + r.IntN(3) {
		name := r.name()
		f := modelField{model: r.invent(depth - 1), names: [2]string{name, name}}
		now := reflect.StructField{Name: name, Type: f.types[1]}
		switch edit := r.IntN(12); {
		case edit == 0 && i > 0:
			f.lost, now.Name = true, r.name()
		case edit == 1 && i > 0:
			f.lost, now.Type = true, reflect.TypeFor[map[bool]bool]()
		case edit < 4:
			f.names[1] = r.name()
			now.Name, now.Tag = f.names[1], reflect.StructTag(`lockstep:"was=`+name+`"`)
		case edit == 4:
			fields[1] = append(fields[1], reflect.StructField{Name: r.name(), Type: r.invent(depth - 1).types[1]})
		}
		m.fields = append(m.fields, f)
		if fields[0] = append(fields[0], reflect.StructField{Name: name, Type: f.types[0]}); !f.lost || r.IntN(2) == 0 {
			fields[1] = append(fields[1], now)
		}
	}
	if r.IntN(2) == 0 {
		r.Shuffle(len(fields[1]), reflect.Swapper(fields[1]))
	}
	m.types = [2]reflect.Type{reflect.StructOf(fields[0]), reflect.StructOf(fields[1])}
	r.structs = append(r.structs, m)
	return m
}

// A builder makes the same value in either version, since it draws the same numbers for both.
type builder struct {
	*rand.Rand
	version int
	objects map[*model][]reflect.Value // that pointers may lead to
	lost    []string
}

// fill is told whether v has a lasting address, and whether it is in both versions.
func (b *builder) fill(m *model, v reflect.Value, addressable, kept bool) {
	fresh := func(m *model) reflect.Value { return reflect.New(m.types[b.version]).Elem() }
	switch m.types[0].Kind() {
	case reflect.Struct:
		if addressable && kept {
			b.objects[m] = append(b.objects[m], v.Addr())
		}
		for _, f := range m.fields {
			to := v.FieldByName(f.names[b.version])
			if f.lost && b.version == 1 {
				to = fresh(f.model)
			}
			if b.fill(f.model, to, addressable, kept && !f.lost); f.lost && kept {
				b.lost = append(b.lost, f.names[0])
			}
		}
	case reflect.Pointer:
		if known := b.objects[m.elem]; len(known) > 0 && b.IntN(3) > 0 {
			v.Set(known[b.IntN(len(known))])
		} else if b.IntN(4) > 0 {
			v.Set(fresh(m.elem).Addr())
			b.fill(m.elem, v.Elem(), true, kept)
		}
	case reflect.Slice:
		if n := b.IntN(4) - 1; n >= 0 {
			v.Set(reflect.MakeSlice(v.Type(), n, n+b.IntN(3)))
		}
		for i := range v.Len() {
			b.fill(m.elem, v.Index(i), true, kept)
		}
	case reflect.Array:
		for i := range m.types[0].Len() {
			b.fill(m.elem, v.Index(i), addressable, kept)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range b.IntN(3) {
			key, value := fresh(m.key), fresh(m.elem)
			if b.fill(m.key, key, false, kept); !v.MapIndex(key).IsValid() {
				b.fill(m.elem, value, false, kept)
				v.SetMapIndex(key, value)
			}
		}
	default:
		v.Set(b.leaf(m.types[0]).Convert(v.Type()))
	}
}

func (b *builder) leaf(t reflect.Type) reflect.Value {
	n := b.Int32() - 1<<30
	switch t.Kind() {
	case reflect.Bool:
		return reflect.ValueOf(n%2 == 0)
	case reflect.String:
		return reflect.ValueOf(fmt.Sprint(n))
	case reflect.Float32:
		return reflect.ValueOf(float32(n) / 1000)
	case reflect.Complex64:
		return reflect.ValueOf(complex(float32(n)/7, 0.1))
	}
	return reflect.ValueOf(n).Convert(t)
}

// build is a version of a game, with a state.
type build struct {
	load.Target
	value reflect.Value
}

func newBuild(t *testing.T, root reflect.Type) build {
	set, err := rules.New(root, nil)
	if err != nil {
		t.Fatal(err)
	}
	compiler, v := plan.NewCompiler(set, wire.ForLoading), reflect.New(root)
	return build{load.Target{Compiler: compiler, Roots: []walk.Root{{Plan: compiler.Plan(root), At: v.UnsafePointer()}}}, v.Elem()}
}

func (b build) fill(m *model, seed uint64, version int) (lost []string) {
	filler := builder{Rand: rand.New(rand.NewPCG(seed, 1)), version: version, objects: map[*model][]reflect.Value{}}
	filler.fill(m, b.value, true, true)
	return filler.lost
}

func (b build) save() []byte {
	data, _, _ := walk.New(b.Compiler).EncodeWithCapacities(b.Roots, nil)
	return data
}

func parse(t *testing.T, data []byte) *wire.Image {
	im, err := wire.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return im
}

func (r *inventor) dropLost(l *migrate.Loader) {
	for _, m := range r.structs {
		l.Each(m.types[1], func(_ mem.Ptr, old migrate.Cursor) bool {
			for _, f := range m.fields {
				if f.lost {
					old.Drop(f.names[0])
				}
			}
			return true
		})
	}
}

func eachPatch(t *testing.T, test func(seed uint64, r *inventor, m *model, old, want build, lost []string)) {
	seeds := uint64(400)
	if testing.Short() {
		seeds = 40
	}
	for seed := range seeds {
		r := &inventor{Rand: rand.New(rand.NewPCG(seed, 0))}
		m := r.inventStruct(4)
		old, want := newBuild(t, m.types[0]), newBuild(t, m.types[1])
		old.fill(m, seed, 0)
		test(seed, r, m, old, want, want.fill(m, seed, 1))
	}
}

func TestOldSavesLoadAfterRandomEditsToRandomTypes(t *testing.T) {
	refused, shared := 0, 0
	eachPatch(t, func(seed uint64, r *inventor, m *model, old, want build, lost []string) {
		data, got := old.save(), newBuild(t, m.types[1])
		got.fill(m, ^seed, 1) // none of this may be left
		im := parse(t, data)
		l, err := migrate.Load(im, len(data), got.Target)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		switch err := l.Finish(); {
		case (err != nil) != (len(lost) > 0):
			t.Fatalf("seed %d: %v have no home, and the error is %v", seed, lost, err)
		case err != nil && !slices.ContainsFunc(lost, func(name string) bool { return strings.Contains(err.Error(), name+": ") }):
			t.Fatalf("seed %d: %v have no home, and the error names none: %v", seed, lost, err)
		case err != nil:
			refused++
		}
		if r.dropLost(l); l.Finish() != nil {
			t.Fatalf("seed %d: after waiving: %v", seed, l.Finish())
		}
		// The bytes hold the sharing and the capacities too.
		if !slices.Equal(got.save(), want.save()) || !reflect.DeepEqual(got.value.Interface(), want.value.Interface()) {
			t.Fatalf("seed %d: loaded\n%+v\nwant\n%+v", seed, got.value, want.value)
		}
		shared += min(1, len(im.Aliases))
	})
	if refused < 10 || shared < 10 {
		t.Errorf("only %d patches lost a value, and %d states had a pointer into another value", refused, shared)
	}
}

func TestOnlyChangedValuesDifferAfterRandomEdits(t *testing.T) {
	eachPatch(t, func(seed uint64, _ *inventor, m *model, old, want build, _ []string) {
		before := parse(t, old.save())
		if c, err := migrate.Compare(before, parse(t, want.save()), want.Target, 3); err != nil || len(c.Differences) > 0 || c.Values == 0 {
			t.Fatalf("seed %d: equal values give %+v, %v", seed, c, err)
		}
		other := newBuild(t, m.types[1])
		other.fill(m, ^seed, 1)
		c, err := migrate.Compare(before, parse(t, other.save()), other.Target, 3)
		if err != nil || len(c.Differences) == 0 && c.Values > 8 {
			t.Fatalf("seed %d: other values give %+v, %v", seed, c, err)
		}
		if list := migrate.Changes(before, want.Target, false).List; (len(list) == 0) != (m.types[0] == m.types[1]) {
			t.Fatalf("seed %d: the changes are %q", seed, list)
		}
		if c := migrate.Changes(before, old.Target, false); len(c.List)+len(c.Uncompared) > 0 || c.Shifted {
			t.Fatalf("seed %d: one type has the changes %+v", seed, c)
		}
	})
}

func (m *model) losesAField() bool {
	return m != nil && (m.elem.losesAField() || slices.ContainsFunc(m.fields, func(f modelField) bool { return f.lost || f.losesAField() }))
}

func TestALayoutShowsEveryLossAfterRandomEdits(t *testing.T) {
	eachPatch(t, func(seed uint64, r *inventor, m *model, old, want build, _ []string) {
		if seed%4 != 0 { // these types have very long names
			return
		}
		text := (&layout.Layout{Roots: []wire.Root{{Type: old.Roots[0].Plan.Wire}}}).Text()
		stored, err := layout.Parse(text)
		if err != nil || stored.Text() != text {
			t.Fatalf("seed %d: the layout does not read back: %v\n%s", seed, err, text)
		}
		data, err := stored.Sample(0, byte(seed/4%2))
		if err != nil {
			t.Fatal(err)
		}
		l, err := migrate.LoadSample(parse(t, data), len(data), want.Target)
		if err != nil || (l.Finish() != nil) != m.losesAField() {
			t.Fatalf("seed %d: the sample gives %v and %v", seed, err, l.Finish())
		}
		if r.dropLost(l); l.Finish() != nil {
			t.Fatalf("seed %d: after waiving: %v", seed, l.Finish())
		}
	})
}
