package callbacks

import (
	"fmt"
	"iter"
	"maps"
	. "math"
	"slices"
	"sort"
	"strings"

	"cases/callbacks/lib"
)

type source = func() int64

// forms returns a callback of every shape that Go has. Each gives another number when it is called again, if it can.
func forms() []source {
	return slices.Concat(literals(), loops(), locals(), methods(), generics(), foreign(), library())
}

func literals() []source {
	shared, fixed, pair := int64(0), int64(7), [2]int64{}
	var point struct{ x, y int64 }
	var count func(int64) int64
	count = func(n int64) int64 {
		if n == 0 {
			return shared
		}
		return 1 + count(n-1)
	}
	later := int64(1)
	early := func() int64 { return later }
	later = 2
	named, _ := namedResult()
	var boxed any = source(func() int64 { shared += 3; return shared })
	return []source{
		func() int64 { return 1 },
		func() int64 { shared++; return shared },
		func() int64 { shared *= 2; shared %= 1000; return shared + fixed },
		func() int64 { pair[1]++; point.y += pair[1]; return point.y + int64(len(pair)) },
		func() int64 { return count(3) },
		early, named,
		func() int64 { return boxed.(source)() },
		func() source {
			inner := int64(0)
			return func() int64 { inner += fixed; shared++; return inner + shared }
		}(),
		func() int64 {
			fixed := fixed + 1
			defer func() { _ = recover(); shared++ }()
			return map[int64]int64{fixed: 5}[fixed]
		},
	}
}

func namedResult() (f source, n int64) {
	f = func() int64 { return n }
	return f, 42
}

func loops() (list []source) {
	for i := int64(0); i < 2; i++ {
		list = append(list, func() int64 { i += 10; return i })
	}
	for _, v := range []any{int64(3), "four"} {
		switch v := v.(type) {
		case int64:
			list = append(list, func() int64 { return v })
		case string:
			list = append(list, func() int64 { v += "."; return int64(len(v)) })
		}
	}
	var key, value int64
	return append(list, func() int64 {
		for key, value = range map[int64]int64{key + 1: value + 2} {
		}
		return key * value
	})
}

func locals() []source {
	const third, letter, huge, typed = 1.0 / 3, 'a', 1 << 100, float32(0.1)
	type node struct {
		next *node
		n    int64
	}
	type source2 = source
	type world struct{ node } // the package has one too
	var head *node
	return []source{
		func() int64 { return third*3 + huge>>99 + int64(len(fmt.Sprintf("%T %v", letter, typed))) },
		func() int64 { head = &node{head, int64(len(fmt.Sprintf("%T", head)))}; return head.n },
		func() int64 { var f source2 = func() int64 { return world{node{n: 9}}.n }; return f() },
	}
}

type meter struct{ n int64 }

func (m *meter) bump() int64 { m.n++; return m.n }
func (m meter) read() int64  { return m.n }

func (m *meter) add(parts ...int64) int64 {
	for _, n := range parts {
		m.n += n
	}
	return m.n
}

func (m *meter) rescue() { _ = recover() }

type panel struct{ meter }

func methods() []source {
	m, p := &meter{5}, panel{}
	copied, add, bump := m.read, m.add, (*meter).bump
	var i interface{ bump() int64 } = m
	m.n++
	func() {
		rescuers := []func(){m.rescue}
		defer rescuers[0]()
		panic("rescued")
	}()
	return []source{m.bump, copied, p.bump, i.bump, func() int64 { return add(1, 2) + bump(m) + p.n }}
}

type ring[T any] struct {
	items []T
	at    int
}

func (r *ring[T]) next() T { r.at++; return r.items[r.at%len(r.items)] }

func (r *ring[_]) position() source { return func() int64 { return int64(r.at) } }

func (r *ring[T]) method() func() T { return r.next }

func summing[N ~int32 | ~int64](step N) source {
	type total struct{ n N }
	var t total
	return func() int64 { t.n += step; return int64(t.n) }
}

type (
	metres int64
	feet   int64
)

func generics() []source {
	r, words := &ring[int64]{items: []int64{4, 5, 6}}, &ring[string]{items: []string{"a", "bc"}}
	word := words.method()
	var inferred source = lib.Zero
	return []source{
		r.next, r.position(), r.method(), words.position(), func() int64 { return int64(len(word())) },
		summing(int32(2)), summing(metres(3)), summing(feet(4)), lib.Zero[int64], inferred,
	}
}

func foreign() []source {
	counter, cell, wrapper, n := lib.NewCounter(), lib.NewCell(), &lib.Wrapper{}, int64(0)
	return []source{
		counter.Next, wrapper.Next,
		func() int64 { cell.N += counter.Next(); return cell.N },
		lib.Later(func() int64 { n += 2; return lib.Apply(func() int64 { return n }) }), // the inner one is not stored
	}
}

func library() []source {
	floor, upper, builder := Floor, strings.ToUpper, &strings.Builder{}
	exp2, length, sorter := Exp2, builder.Len, sort.Slice
	table := map[string]int64{"a": 1, "b": 2}
	keys, numbers := maps.Keys[map[string]int64], upTo(4)
	return []source{
		func() int64 { builder.WriteString(upper("x")); return int64(floor(exp2(3))) + int64(length()) },
		func() int64 {
			list := slices.Collect(keys(table))
			sorter(list, func(i, j int) bool { return list[i] > list[j] })
			return table[list[0]]
		},
		func() int64 { return slices.Max(slices.Collect(numbers)) },
	}
}

func upTo(n int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for i := int64(0); i < n && yield(i); i++ {
		}
	}
}
