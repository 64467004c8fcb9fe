package spy

import (
	"bytes"
	"encoding/gob"
	"hash/fnv"
	"reflect"
	"testing"
)

type ring struct {
	name  string
	next  *ring
	stock map[string][]int16
	any   any
	grid  [2][2]float32
}

func treeOf[T any](p *T) tree { return new(copier).copy(valueOf(p), 0) }

func TestAValueThatIsGivenEqualsTheOneThatWasCopied(t *testing.T) {
	first := ring{"a", &ring{name: "b"}, map[string][]int16{"ore": {1, -2}, "salt": nil}, 3.5, [2][2]float32{{1}, {0, 2}}}
	for name, other := range map[string]ring{
		"empty":    {any: 0.0},
		"longer":   {"long", &ring{next: &ring{}}, map[string][]int16{"ore": {1, 2, 3}, "fish": {}}, 1.0, [2][2]float32{}},
		"the same": first,
	} {
		copied := treeOf(&first)
		if copied.overwrite(valueOf(&other), false); !reflect.DeepEqual(other, first) {
			t.Errorf("%s: got %+v", name, other)
		}
	}
}

func TestAResultIsGivenWithoutChangingWhatItPointedTo(t *testing.T) {
	first, unit := &ring{name: "a"}, &ring{name: "b"}
	copied, result := treeOf(&first), unit
	if copied.overwrite(valueOf(&result), false); result.name != "a" || unit.name != "b" {
		t.Errorf("the result is %q, and what it pointed to %q", result.name, unit.name)
	}
}

func TestWhatACallWroteThroughAnArgumentIsGivenInPlace(t *testing.T) {
	first, other := fnv.New32a(), fnv.New32a()
	encoders := []*gob.Encoder{gob.NewEncoder(first), gob.NewEncoder(other)}
	for i, e := range encoders {
		if err := e.Encode(i); err != nil {
			t.Fatal(err)
		}
	}
	copied := treeOf(&encoders[0])
	if copied.overwrite(valueOf(&encoders[1]), true); other.Sum32() != first.Sum32() {
		t.Error("the hashes differ")
	}
}

func TestCopiesEndAtCyclesAndAtTheLimit(t *testing.T) {
	cycle := &ring{}
	cycle.next = cycle
	var small, large copier
	small.copy(valueOf(&cycle), 0)
	large.copy(valueOf(new(bytes.Split(make([]byte, 2*maxTreeParts), nil))), 0)
	if small.cut || !large.cut || large.parts > maxTreeParts+1 {
		t.Errorf("a cycle gives %+v, and a long slice %+v", small, large)
	}
}
