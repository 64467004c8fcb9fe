package spy

import (
	"reflect"
	"time"
)

// Variation gives one site another value than the one that it has on this machine.
type Variation struct {
	Site    int
	Attempt int     // which of the other values, from 0
	Text    *string `json:",omitempty"` // in place of any text
}

// Sighting is the first time that the simulation ran a site which can be varied.
type Sighting struct {
	Visit
	Hook     Hook
	Attempts int // how many other values there are to try
	HasText  bool
}

// Varied stands for a value from outside the simulation.
func Varied[T any](site int, value T) T {
	vary(site, []reflect.Value{reflect.ValueOf(&value).Elem()})
	return value
}

// VariedCall is Varied for the results of a function.
func VariedCall[F any](site int, f F) F {
	original := reflect.ValueOf(f)
	return reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
		answers := Invocation{args: args, original: original}.proceed()
		for i, answer := range answers {
			answers[i] = reflect.New(original.Type().Out(i)).Elem()
			answers[i].Set(answer)
		}
		vary(site, answers)
		return answers
	}).Interface().(F)
}

func vary(site int, values []reflect.Value) {
	if presenting.Load() {
		return
	}
	v := varier{}
	if config.Vary != nil && config.Vary.Site == site {
		v.Variation = config.Vary
	}
	mu.Lock()
	defer mu.Unlock()
	old, seen := log.Sightings[site]
	if seen && v.Variation == nil && (old.Hook == Step || call.Hook != Step) {
		return
	}
	for _, value := range values {
		v.visit(value)
	}
	if v.Variation == nil {
		if log.Sightings == nil {
			log.Sightings = map[int]Sighting{}
		}
		log.Sightings[site] = Sighting{Visit{site, call.Tick, stack()}, call.Hook, v.attempts, v.hasText}
	}
}

// A varier with no Variation only finds out what could be tried.
type varier struct {
	*Variation
	attempts int
	hasText  bool
}

// A date is tried in each month, on each day of the week and at several hours.
const (
	dates        = 12
	betweenDates = (31*24 + 5) * time.Hour
)

func (v *varier) visit(value reflect.Value) {
	value = reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Elem() // unexported fields too
	switch date, isDate := value.Interface().(time.Time); {
	case isDate && value.Kind() == reflect.Struct:
		if v.offer(dates) {
			value.Set(reflect.ValueOf(date.Add(time.Duration(v.Attempt+1) * betweenDates)))
		}
	case value.Kind() == reflect.Bool:
		if v.offer(3) {
			value.SetBool(v.Text != nil || [...]bool{!value.Bool(), true, false}[v.Attempt%3])
		}
	case value.Kind() == reflect.String:
		if v.hasText = true; v.offer(1) && v.Text != nil {
			value.SetString(*v.Text)
		} else if v.Variation != nil {
			value.SetString(value.String() + "1")
		}
	case value.CanInt(), value.CanUint(), value.CanFloat():
		if v.offer(4) {
			next := value.Convert(reflect.TypeFor[float64]()).Float() + 1
			value.Set(reflect.ValueOf([...]float64{next, 0, 100, 100_000}[v.Attempt%4]).Convert(value.Type()))
		}
	default:
		v.visitParts(value)
	}
}

func (v *varier) visitParts(value reflect.Value) {
	switch value.Kind() {
	case reflect.Struct:
		for _, field := range value.Fields() {
			v.visit(field)
		}
	case reflect.Array:
		for i := range value.Len() {
			v.visit(value.Index(i))
		}
	case reflect.Slice:
		if value.Len() > 1 && v.offer(1) {
			reversed := reflect.MakeSlice(value.Type(), 0, value.Len())
			for i := value.Len() - 1; i >= 0; i-- {
				reversed = reflect.Append(reversed, value.Index(i))
			}
			value.Set(reversed)
		}
	case reflect.Pointer: // as a flag is; one to anything larger has an identity to keep
		if kind := value.Type().Elem().Kind(); !value.IsNil() && (kind <= reflect.Float64 || kind == reflect.String) {
			other := reflect.New(value.Type().Elem())
			other.Elem().Set(value.Elem())
			if v.visit(other.Elem()); v.Variation != nil {
				value.Set(other)
			}
		}
	}
}

// offer notes that there are some values to try, and reports whether one is being tried.
func (v *varier) offer(attempts int) bool {
	v.attempts = max(v.attempts, attempts)
	return v.Variation != nil
}
