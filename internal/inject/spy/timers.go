package spy

import (
	"reflect"
	"time"
)

// pinnedTimer takes the waiting out of a timer. A deadline has passed at once, a ticker never ticks,
// and a function that was to run later never runs.
func pinnedTimer(function string, args []reflect.Value, call func([]reflect.Value) []reflect.Value) []reflect.Value {
	const never = 1000 * time.Hour
	fired := make(chan time.Time, 1)
	fired <- pinnedNow()
	switch function {
	case "After":
		return results((<-chan time.Time)(fired))
	case "NewTimer":
		timer := time.NewTimer(never)
		timer.C = fired
		return results(timer)
	case "WithTimeout":
		args[1] = reflect.ValueOf(time.Duration(0))
	case "WithDeadline":
		args[1] = reflect.ValueOf(time.Time{})
	default:
		args[0] = reflect.ValueOf(never)
	}
	return call(args)
}
