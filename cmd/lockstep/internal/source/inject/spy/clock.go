package spy

import (
	"reflect"
	"time"
)

func now(site int) time.Time {
	if hit(site) {
		return pinnedNow()
	}
	return time.Now().Add(clockShift())
}

// The pinned clock advances with each reading, so that a loop which waits for it ends.
func pinnedNow() time.Time {
	tick, count := use("time")
	return time.Unix(0, config.Now).Add(time.Duration(tick)*time.Millisecond + time.Duration(count)*50*time.Microsecond).In(host.zone)
}

// clockShift puts each run at another time, so that a clock shows even if it is read in whole seconds or hours.
func clockShift() time.Duration {
	mu.Lock()
	defer mu.Unlock()
	run := call.Run % 2
	if host.inherited {
		run = 2
	}
	return time.Duration(run) * (25*time.Hour + 61*time.Second + 7*time.Millisecond)
}

// Zone stands for time.Local.
func Zone(site int, local *time.Location) *time.Location {
	if hit(site) {
		return host.zone
	}
	return local
}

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
