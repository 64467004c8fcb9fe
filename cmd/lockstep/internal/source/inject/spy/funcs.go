package spy

import "reflect"

// Answer gives a listed function's results, the same in every run. The table of hazards names one for each function.
type Answer func(Invocation) []reflect.Value

// Invocation is one call of a listed function.
type Invocation struct {
	name     string // without its package or type
	args     []reflect.Value
	original reflect.Value
}

// proceed calls the real function.
func (c Invocation) proceed() []reflect.Value {
	if c.original.Type().IsVariadic() {
		return c.original.CallSlice(c.args)
	}
	return c.original.Call(c.args)
}

// Func returns f in a form that can be pinned.
func Func[F any](site int, answer Answer, name string, f F) F {
	original := reflect.ValueOf(f)
	return reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
		if hit(site) {
			return answer(Invocation{name, args, original})
		}
		return Invocation{name, args, original}.proceed()
	}).Interface().(F)
}

// Noted stands for what cannot be pinned, so that it can be listed as a suspect.
func Noted[T any](site int, value T) T {
	hit(site)
	return value
}

func results(values ...any) []reflect.Value {
	list := make([]reflect.Value, len(values))
	for i, v := range values {
		if list[i] = reflect.ValueOf(v); v == nil {
			list[i] = reflect.Zero(reflect.TypeFor[error]())
		}
	}
	return list
}
