package physics

import (
	"errors"
	"fmt"
	"math"
	"reflect"
)

var (
	// ErrStale is wrapped by the error for an id that names nothing, or something that was removed.
	ErrStale = errors.New("physics: stale id")
	// ErrInvalid is wrapped by the error for any other argument, or saved world, that cannot be used.
	ErrInvalid = errors.New("physics: invalid value")
)

// These bounds are far outside what simulates well. They keep the arithmetic from overflowing.
const (
	maxLength = 1e6
	maxFactor = 1e6 // for densities, rates, speeds and the like
	maxForce  = 1e15
)

// checker keeps the first fault that it is shown.
type checker struct{ err error }

func (c *checker) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
	}
}

func (c *checker) require(ok bool, otherwise string) {
	if !ok {
		c.failf("%s", otherwise)
	}
}

func (c *checker) between(name string, x, low, high float32) {
	if !(low <= x && x <= high) {
		c.failf("%s is %v, and must be from %v to %v", name, x, low, high)
	}
}

func (c *checker) within(name string, x, limit float32) { c.between(name, x, -limit, limit) }

func (c *checker) vector(name string, v Vec2, limit float32) {
	if !(-limit <= v.X && v.X <= limit && -limit <= v.Y && v.Y <= limit) {
		c.failf("%s is %v, and each part must be from %v to %v", name, v, -limit, limit)
	}
}

func (c *checker) unit(name string, x, y float32) {
	if square := (Vec2{X: x, Y: y}).LenSq(); !(0.99 < square && square < 1.01) {
		c.failf("%s is {%v %v}, and must have length 1", name, x, y)
	}
}

func (c *checker) room(created uint32, more int, what string) {
	if uint64(created)+uint64(more) > math.MaxUint32 {
		c.failf("this world has used all of its 2^32 ids for %s", what)
	}
}

func stale(what string, index, generation uint32) error {
	if generation == 0 {
		return fmt.Errorf("%w: the %s id was never set", ErrStale, what)
	}
	return fmt.Errorf("%w: %s {%d %d} was removed, or is from another world", ErrStale, what, index, generation)
}

// isNil also sees a nil pointer to a definition, which has the definition's methods.
func isNil(def any) bool {
	v := reflect.ValueOf(def)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
