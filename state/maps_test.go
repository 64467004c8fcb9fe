package state_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/state"
)

// editMap compares the checksum of a map that has a past with that of a new map, by a new schema.
func editMap[K comparable, V any](t *testing.T, key func(int) K, value func(int) V) {
	t.Helper()
	s, r, m := schemaOf[map[K]V](t), rand.New(rand.NewPCG(5, 6)), map[K]V{}
	var snapshot state.Snapshot
	s.Save(&m, &snapshot)
	for step := range graphCount() * 2 {
		switch n := r.IntN(3000); r.IntN(20) {
		case 0:
			for i := range n / 2 {
				m[key(r.IntN(3000))] = value(i)
			}
		case 1:
			s.Save(&m, &snapshot)
		case 2:
			snapshot.Restore()
		default:
			for i := range r.IntN(4) {
				delete(m, key(r.IntN(3000)))
				m[key(n+i)] = value(r.IntN(9))
			}
		}
		if got, want := s.Checksum(&m), schemaOf[map[K]V](t).Checksum(new(maps.Collect(maps.All(m)))); got != want {
			t.Fatalf("step %d: a %T of %d entries has the checksum %x, and a new one like it %x", step, m, len(m), got, want)
		}
	}
}

func TestAChecksumDoesNotDependOnEarlierOnes(t *testing.T) {
	number := func(n int) int { return n - 1500 }
	editMap(t, number, number)
	editMap(t, number, func(n int) string { return fmt.Sprint(n) })
	editMap(t, func(n int) string { return fmt.Sprint("a name ", n) }, number)
	editMap(t, func(n int) [2]int16 { return [2]int16{int16(n % 7), int16(n)} }, func(int) struct{} { return struct{}{} })
	editMap(t, func(n int) point { return point{X: float32(n)} }, func(n int) float64 { return math.Sqrt(float64(n - 1)) })
	editMap(t, func(n int) float32 { return float32(math.Sqrt(float64(n - 2))) }, func(n int) []int { return []int{n} })
	editMap(t, func(n int) [40]int32 { return [40]int32{39: int32(n)} }, func(n int) [300]byte { return [300]byte{299: byte(n)} })
}
