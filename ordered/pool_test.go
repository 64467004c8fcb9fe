package ordered

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// tenant is the model's record of one Add. The model is the list of them all, and forgets none.
type tenant struct {
	handle       Handle[int]
	pointer      *int
	value        int
	gone, marked bool
}

func addTenant(t *testing.T, p *Pool[int], model []*tenant) *tenant {
	t.Helper()
	taken, uses := map[uint32]bool{}, map[uint32]uint32{}
	for _, o := range model {
		taken[o.handle.Index] = !o.gone
		uses[o.handle.Index]++
	}
	var want Handle[int]
	for taken[want.Index] {
		want.Index++
	}
	want.Generation = uses[want.Index] + 1
	if got := p.Add(len(model)); got != want {
		t.Fatalf("Add = %v, want %v", got, want)
	}
	return &tenant{handle: want, pointer: p.Get(want), value: len(model)}
}

func comparePool(t *testing.T, p *Pool[int], model []*tenant) {
	t.Helper()
	var want, got []Handle[int]
	for _, o := range model {
		pointer := p.Get(o.handle)
		if o.gone != (pointer == nil) || !o.gone && (pointer != o.pointer || *pointer != o.value) {
			t.Fatalf("Get = %p for %+v", pointer, o)
		}
		if p.Removing(o.handle) != (o.marked && !o.gone) {
			t.Fatalf("Removing is wrong for %+v", o)
		}
		if !o.gone {
			want = append(want, o.handle)
		}
	}
	slices.SortFunc(want, func(a, b Handle[int]) int { return int(a.Index) - int(b.Index) })
	for h, pointer := range p.All() {
		if pointer != p.Get(h) {
			t.Fatalf("All and Get disagree on %v", h)
		}
		got = append(got, h)
	}
	if !slices.Equal(got, want) || p.Len() != len(want) {
		t.Fatalf("All = %v and Len = %d, want %v", got, p.Len(), want)
	}
}

func TestPoolMatchesItsModel(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 3))
		p := new(Pool[int])
		model := []*tenant{addTenant(t, p, nil)}
		for range 800 {
			o := model[r.IntN(len(model))]
			switch op := r.IntN(1000); {
			case op < 550:
				model = append(model, addTenant(t, p, model))
			case op < 730:
				if p.Remove(o.handle) == o.gone {
					t.Fatalf("Remove gave the wrong answer for %+v", o)
				}
				o.gone = true
			case op < 930:
				if p.RemoveLater(o.handle) == (o.gone || o.marked) {
					t.Fatalf("RemoveLater gave the wrong answer for %+v", o)
				}
				o.marked = true
			case op < 965:
				p.Flush()
				for _, o := range model {
					o.gone = o.gone || o.marked
				}
			case op < 999:
				_, form := p.StateForm()
				p = new(Pool[int])
				p.Add(-1) // the load must replace this
				if err := p.LoadStateForm(form); err != nil {
					t.Fatal(err)
				}
			default:
				p.Clear()
				for _, o := range model {
					o.gone = true
				}
			}
			comparePool(t, p, model)
		}
	}
}

func filledPool(n int) *Pool[int] {
	p := new(Pool[int])
	for i := range n {
		p.Add(i)
	}
	return p
}

func firstHandle(index uint32) Handle[int] { return Handle[int]{Index: index, Generation: 1} }

func formOf(p *Pool[int]) *poolForm[int] {
	_, form := p.StateForm()
	return form.(*poolForm[int])
}

func TestPoolChangedWhileRanging(t *testing.T) {
	p := filledPool(pageSize)
	var seen []int
	for _, value := range p.All() {
		seen = append(seen, *value)
		if *value == 1 {
			p.Remove(firstHandle(0))
			p.Add(-1) // behind the loop
			p.Add(-2) // ahead of it, on a new page
			for i := uint32(3); i < pageSize; i++ {
				p.Remove(firstHandle(i))
			}
		}
	}
	if want := []int{0, 1, 2, -2}; !slices.Equal(seen, want) {
		t.Errorf("visited %v, want %v", seen, want)
	}
}

func TestMadeUpHandlesNameNothing(t *testing.T) {
	for _, p := range []*Pool[int]{filledPool(0), filledPool(1)} {
		for _, h := range []Handle[int]{{}, {Index: 1}, {Generation: 2}, firstHandle(pageSize), firstHandle(math.MaxUint32)} {
			if p.Get(h) != nil || p.Remove(h) || p.RemoveLater(h) || p.Removing(h) {
				t.Errorf("%v names something in a pool of %d", h, p.Len())
			}
		}
	}
}

func TestWornOutSlotIsRetired(t *testing.T) {
	p := filledPool(1)
	p.Clear()
	p.pages[0][0].Generation = math.MaxUint32 - 1
	if last := p.Add(0); last != (Handle[int]{Generation: math.MaxUint32}) || !p.Remove(last) {
		t.Fatalf("the slot's last handle is %v", last)
	}
	if got := p.Add(1); got != firstHandle(1) {
		t.Errorf("the next handle is %v", got)
	}
	if err := p.LoadStateForm(formOf(p)); err != nil {
		t.Fatal(err)
	}
	if got := p.Add(2); got != firstHandle(2) {
		t.Errorf("the next handle after a load is %v", got)
	}
}

func TestPoolFormShowsTheFutureAndNoHistory(t *testing.T) {
	a, b := filledPool(100), filledPool(100)
	a.Remove(firstHandle(3))
	a.Remove(firstHandle(90))
	*b.Get(firstHandle(3)) = -1
	b.Remove(firstHandle(90))
	b.RemoveLater(firstHandle(3))
	b.Flush()
	if !reflect.DeepEqual(formOf(a), formOf(b)) {
		t.Error("the manner of removal shows in the form")
	}
	a.RemoveLater(firstHandle(5))
	if reflect.DeepEqual(formOf(a), formOf(b)) {
		t.Error("a mark for removal does not show in the form")
	}
	a.Flush()
	b.Remove(firstHandle(5))
	b.Remove(b.Add(0))
	if reflect.DeepEqual(formOf(a), formOf(b)) {
		t.Error("a used-up generation does not show in the form")
	}
	if err := a.LoadStateForm(&poolForm[int]{Pages: []*page[int]{}}); err != nil || !reflect.DeepEqual(a, new(Pool[int])) {
		t.Errorf("an empty form loads as %+v, %v", a, err)
	}
}

func TestPoolRefusesBadForms(t *testing.T) {
	for want, spoil := range map[string]func(*poolForm[int]){
		"Pages[1] is nil":             func(f *poolForm[int]) { f.Pages[1] = nil },
		"Pages[0] overlaps Pages[1]":  func(f *poolForm[int]) { f.Pages[1] = f.Pages[0] },
		"Pages[0][5].Status is 3":     func(f *poolForm[int]) { f.Pages[0][5].Status = 3 },
		"Pages[0][5].Generation is 0": func(f *poolForm[int]) { f.Pages[0][5].Generation = 0 },
		"Pages[2][0].Generation is 0": func(f *poolForm[int]) { f.Pages = append(f.Pages, new(page[int])) },
		"Pages[1][60] was used":       func(f *poolForm[int]) { f.Pages[1][60].Generation = 1 },
	} {
		form, p := formOf(filledPool(100)), filledPool(1)
		spoil(form)
		if err := p.LoadStateForm(form); err == nil || !strings.Contains(err.Error(), want) || p.Len() != 1 {
			t.Errorf("error = %v and Len = %d, want %q and 1", err, p.Len(), want)
		}
	}
	for _, form := range []any{nil, (*poolForm[int])(nil), new(poolForm[string])} {
		if new(Pool[int]).LoadStateForm(form) == nil {
			t.Errorf("loaded %#v", form)
		}
	}
}

func TestWarmPoolDoesNotAllocate(t *testing.T) {
	p := filledPool(500)
	allocs := testing.AllocsPerRun(10, func() {
		for h := range p.All() {
			p.RemoveLater(h)
		}
		p.Flush()
		for i := range 500 {
			p.Add(i)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations a tick", allocs)
	}
}
