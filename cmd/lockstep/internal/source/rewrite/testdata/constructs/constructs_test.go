package constructs

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"math"
	. "math/rand/v2"
	"runtime"
	"slices"
	"sort"
	"sync"
	"testing"
	clock "time"
)

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTagsAndEmbedding(t *testing.T) {
	equal(t, count(map[int]int{1: 1, 2: 2}), 2)
	equal(t, note, "kept\n")
}

func TestLoopVariables(t *testing.T) {
	equal(t, sharedVariable(), true)
	var later []func() int
	for k, v := range map[int]int{1: 10, 2: 20} {
		later = append(later, func() int { return k + v })
	}
	equal(t, later[0]()+later[1](), 33)
}

func TestRangeThatAssignsDeletesAndShadows(t *testing.T) {
	var holder struct{ key string }
	values := make([]int, 1)
	for holder.key, values[0] = range map[string]int{"only": 7} {
	}
	equal(t, holder.key, "only")
	equal(t, values[0], 7)
	m, turns := map[int]int{1: 1, 2: 2, 3: 3}, 0
	for range m {
		clear(m)
		turns++
	}
	equal(t, turns, 1)
	for m, k := range map[int]int{4: 5} {
		k := k + m
		equal(t, k, 9)
	}
	for _, v := range map[float64]int{math.NaN(): 3} {
		turns += v
	}
	for _, v := range map[any]error{nil: nil} {
		equal(t, v, nil)
	}
	equal(t, turns, 4)
}

func TestLabelsAndGoto(t *testing.T) {
	turns := 0
outer:
	for range map[int]int{1: 1, 2: 2} {
		for range map[int]int{1: 1, 2: 2} {
			turns++
			continue outer
		}
	}
again:
	turns++
	if turns < 5 {
		goto again
	}
	switch turns {
	case 5:
		turns++
		fallthrough
	default:
		turns *= 2
	}
	equal(t, turns, 12)
}

type table[K comparable] map[K]int

func total[M ~map[K]int, K comparable](m M) (sum int) {
	for _, v := range m {
		sum += v
	}
	return sum
}

func truncate[T ~int32 | ~int64](x float64) T { return T(x) }

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func firstAbove(n int) (found int) {
	for i := range upTo(10) {
		defer func() { found += 100 }()
		if i > n {
			return i
		}
	}
	return -1
}

func TestGenericsAndIterators(t *testing.T) {
	equal(t, total(table[string]{"a": 1, "b": 2}), 3)
	equal(t, truncate[int32](2.9), 2)
	equal(t, firstAbove(1), 302)
	keys := maps.Keys[map[int]int]
	equal(t, slices.Sorted(keys(map[int]int{2: 0, 1: 0}))[0], 1)
	equal(t, slices.SortedFunc(maps.Values(table[int]{1: 9, 2: 8}), cmp.Compare)[0], 8)
}

func rescue(err *error) {
	if r := recover(); r != nil {
		*err = r.(error)
	}
}

func fails() (err error) {
	defer rescue(&err)
	panic(errors.ErrUnsupported)
}

func failsThroughValue() (recovered any) {
	handler := func() { recovered = recover() }
	defer handler()
	panic("again")
}

func TestDeferAndRecover(t *testing.T) {
	equal(t, fails(), errors.ErrUnsupported)
	equal(t, failsThroughValue(), "again")
}

type counter struct{ n int }

func (c counter) value() int { return c.n }
func (c *counter) add()      { c.n++ }

func TestMethodValuesAndMultipleAssignment(t *testing.T) {
	c := counter{1}
	value, add := c.value, c.add
	add()
	equal(t, value(), 1)
	equal(t, counter.value(c), 2)
	a, i := []int{0, 5, 6}, 0
	i, a[i] = i+1, i+2
	a[a[0]]++
	a[i], a[i+1] = a[i+1], a[i]
	equal(t, [3]int(a), [3]int{2, 7, 5})
}

func TestConstantsAndShifts(t *testing.T) {
	const size = int(2.0) * 3
	var array [size + 1]byte
	shift := 40
	var wide int64 = 1<<shift + 1
	equal(t, len(array), 7)
	equal(t, wide, 1<<40+1)
	equal(t, float32(int64(1)<<shift), 1<<40)
	equal(t, uint8(float64(shift)+0.5), 40)
}

func TestChannelsAndGoroutines(t *testing.T) {
	var never chan int
	unbuffered, group := make(chan int), sync.WaitGroup{}
	go func(n int) { unbuffered <- n }(3)
	select {
	case n, open := <-unbuffered:
		equal(t, n, 3)
		equal(t, open, true)
	case never <- 1:
		t.Error("sent on a nil channel")
	}
	group.Go(func() { close(unbuffered) })
	group.Wait()
}

func pair() ([]int, func(a, b int) int) { return []int{2, 1}, cmp.Compare }

func TestStandardFunctionsInEveryForm(t *testing.T) {
	table := map[string]func(float64) float64{"sin": math.Sin}
	equal(t, table["sin"](0), 0)
	equal(t, math.Pow(math.Sincos(0)), 0)
	equal(t, IntN(1)+N(1), 0)
	equal(t, clock.Since(clock.Now().In(clock.Local)) < clock.Hour, true)
	slices.SortFunc(pair())
	s := []int{3, 1, 2}
	sort.Slice(
		s,
		func(i, j int) bool { return s[i] < s[j] },
	)
	_, _, line, _ := runtime.Caller(0)
	equal(t, line, 206)
	equal(t, s[0], 1)
}
