package find

import (
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
)

// Captures returns the struct of the variables that a sealed callback has captured. For any other function it is not valid.
func Captures(function reflect.Value) reflect.Value {
	box := reflect.New(function.Type())
	box.Elem().Set(mem.Unrestricted(function))
	if function.IsNil() {
		return reflect.Value{}
	}
	callback, captures := rules.FindCallback(*mem.As[mem.Ptr](box.UnsafePointer()))
	if callback == nil {
		return reflect.Value{}
	}
	return reflect.NewAt(callback.Captures, captures).Elem()
}
