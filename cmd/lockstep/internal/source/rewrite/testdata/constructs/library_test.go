package constructs

import (
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"weak"
)

func TestStandardFunctionsWithStandIns(t *testing.T) {
	m, sum := map[int]int{1: 10, 2: 20, 3: 30}, int64(0)
	maps.DeleteFunc(m, func(k, _ int) bool { return k == 2 })
	for it := reflect.ValueOf(struct{ hidden map[int]int }{m}).Field(0).MapRange(); it.Next(); {
		sum += it.Key().Int() * it.Value().Int()
	}
	equal(t, sum, 100)
	equal(t, rand.N[int8](1), 0)
	seed := maphash.MakeSeed()
	equal(t, maphash.Comparable(seed, 1), maphash.Comparable[int](seed, 1))
	pool := sync.Pool{New: func() any { return 7 }}
	equal(t, pool.Get(), 7)
	var text strings.Builder
	fmt.Fprintf(&text, "%p", &sum)
	equal(t, text.String(), fmt.Sprint(&sum))
}

func TestSelectOnClosedAndUnbufferedChannels(t *testing.T) {
	values, never, done := make(chan int), make(chan int), make(chan struct{})
	go func() {
		for i := range 100 {
			values <- i
		}
		close(done)
	}()
	var from <-chan int = values
	for sum := 0; ; {
		select {
		case <-never:
		case n := <-from:
			sum += n
		case <-done:
			equal(t, sum, 4950)
			return
		}
	}
}

func scale[From, To ~int | ~uint8 | ~float64](x, by From) To {
	x += by
	return To(x * by)
}

func TestGenericArithmetic(t *testing.T) {
	equal(t, scale[float64, uint8](1.5, 2), 7)
	equal(t, scale[int, float64](-5, 2), -6)
	equal(t, cap(make([]int, 1, 4)), 4)
}

func TestNamesThatAreOnlyNotedKeepTheirMeaning(t *testing.T) {
	_, file, _, _ := runtime.Caller(0)
	equal(t, filepath.Base(file), "library_test.go")
	kept := new(int)
	equal(t, weak.Make(kept).Value(), kept)
	runtime.AddCleanup(kept, func(int) {}, 1)
	os.Args = os.Args[:len(os.Args):len(os.Args)]
	equal(t, len(os.Args) > 0 && len(debug.Stack()) > 0, true)
	sine := math.Sin
	equal(t, sine(0), 0)
}
