package spy

import (
	"reflect"
	"time"
)

// Now stands for time.Now. It goes without reflection, since a game may spin on it.
func Now(site int, now func() time.Time) func() time.Time {
	return func() time.Time {
		if hit(site) {
			return pinnedNow()
		}
		return now().Add(clockShift())
	}
}

// Since stands for time.Since.
func Since(site int, since func(time.Time) time.Duration) func(time.Time) time.Duration {
	return func(t time.Time) time.Duration {
		if hit(site) || isPinned(t) {
			return pinnedNow().Sub(t)
		}
		return since(t.Add(-clockShift()))
	}
}

// Until stands for time.Until.
func Until(site int, until func(time.Time) time.Duration) func(time.Time) time.Duration {
	return func(t time.Time) time.Duration {
		if hit(site) || isPinned(t) {
			return t.Sub(pinnedNow())
		}
		return until(t.Add(-clockShift()))
	}
}

// isPinned reports whether a time came from the pinned clock, and so makes no sense on the real one.
func isPinned(t time.Time) bool { return t.Location() == host.zone && !presenting.Load() }

// The pinned clock advances with each reading, so that a loop which waits for it ends.
func pinnedNow() time.Time {
	tick, count := use("time")
	return time.Unix(0, config.Now).Add(time.Duration(tick)*time.Millisecond + time.Duration(count)*50*time.Microsecond).In(host.zone)
}

// clockShift puts each run at another time, so that a clock shows even if it is read in whole seconds or hours.
func clockShift() time.Duration {
	if config.Now == 0 {
		return 0
	}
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

// InZone puts a time in the first process's zone.
func InZone(c Invocation) []reflect.Value {
	return results(c.proceed()[0].Interface().(time.Time).In(host.zone))
}

const never = 1000 * time.Hour

func fired() <-chan time.Time {
	channel := make(chan time.Time, 1)
	channel <- pinnedNow()
	return channel
}

// FiredChannel takes the waiting out of time.After.
func FiredChannel(Invocation) []reflect.Value {
	return results(fired())
}

// FiredTimer takes the waiting out of a timer.
func FiredTimer(Invocation) []reflect.Value {
	timer := time.NewTimer(never)
	timer.C = fired()
	return results(timer)
}

// Never gives a ticker that never ticks, or a timer whose function never runs.
func Never(c Invocation) []reflect.Value {
	c.args[0] = reflect.ValueOf(never)
	return c.proceed()
}

// Expired gives a context whose deadline has passed.
func Expired(c Invocation) []reflect.Value {
	c.args[1] = reflect.Zero(c.args[1].Type())
	return c.proceed()
}
