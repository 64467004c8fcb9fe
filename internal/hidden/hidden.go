// Package hidden stands in for a game's main loop while its page is hidden, when a browser gives it no frames.
// Outside a browser it does nothing.
package hidden

import (
	"sync"
	"sync/atomic"
	"time"
)

// Page is a browser's page.
type Page interface {
	Hidden() bool
	Now() time.Time
	// Watch calls f about 60 times a second while the page is hidden, one call at a time, until stop is called.
	Watch(f func()) (stop func())
}

// Current is the page that this program runs in, or nil. Only tests set it.
var Current Page

// patience is how long a hidden game may go without a frame. One that keeps its own loop going is left alone.
const patience = 100 * time.Millisecond

// Loop makes the calls that a hidden game does not. A nil Loop does nothing.
type Loop struct {
	page    Page
	step    func(now time.Time)
	unwatch func()
	stopped atomic.Bool

	mu        sync.Mutex // held across each call, the game's or the Loop's
	active    bool
	gameTime  time.Time // what the game gave its last call
	enteredAt time.Time
	leftAt    time.Time
}

// Start returns a Loop that calls step, or nil outside a page. The times that step gets go on from the game's own clock.
func Start(step func(now time.Time)) *Loop {
	if Current == nil {
		return nil
	}
	now := Current.Now()
	l := &Loop{page: Current, step: step, gameTime: now, enteredAt: now, leftAt: now}
	l.unwatch = l.page.Watch(l.beat)
	return l
}

func (l *Loop) beat() {
	// The game's call may be waiting for something, which lets other goroutines run.
	if !l.mu.TryLock() {
		return
	}
	defer l.mu.Unlock()
	now := l.page.Now()
	if !l.stopped.Load() && (l.active || now.Sub(l.leftAt) >= patience) {
		l.active = true
		l.step(l.gameTime.Add(now.Sub(l.enteredAt)))
	}
}

// Enter begins one of the game's own calls. step does not run until Leave.
func (l *Loop) Enter(now time.Time) {
	if l != nil {
		l.mu.Lock()
		l.gameTime, l.enteredAt = now, l.page.Now()
		// A throttled timer gives a hidden game a frame now and then, which is no return.
		l.active = l.active && l.page.Hidden()
	}
}

// Leave ends what Enter began.
func (l *Loop) Leave() {
	if l != nil {
		l.leftAt = l.page.Now()
		l.mu.Unlock()
	}
}

// Active reports whether the Loop is standing in. Ask inside step, or between Enter and Leave.
func (l *Loop) Active() bool { return l != nil && l.active }

// Stop ends the calls of step. It can be called at any time, and more than once.
func (l *Loop) Stop() {
	if l != nil && !l.stopped.Swap(true) {
		l.unwatch()
	}
}
