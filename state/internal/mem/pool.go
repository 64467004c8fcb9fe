package mem

import (
	"reflect"
	"sync"
	"sync/atomic"
)

// poolSizes are the offsets of the lengths of a sync.Pool's two caches, the newer first.
var poolSizes = sync.OnceValue(func() (offsets [2]int) {
	for i, name := range []string{"localSize", "victimSize"} {
		f, ok := reflect.TypeFor[sync.Pool]().FieldByName(name)
		if !ok || f.Type.Kind() != reflect.Uintptr {
			panic("state: this Go release has changed the layout of sync.Pool; update Lockstep")
		}
		offsets[i] = int(f.Offset)
	}
	return offsets
})

// EmptyPool drops all that the sync.Pool at p holds. Other goroutines may be using it.
// Calling Get until it is empty would miss the item that each other processor keeps for itself.
func EmptyPool(p Ptr) {
	for _, offset := range poolSizes() {
		if size := As[uintptr](Add(p, offset)); atomic.LoadUintptr(size) != 0 {
			atomic.StoreUintptr(size, 0)
		}
	}
}
