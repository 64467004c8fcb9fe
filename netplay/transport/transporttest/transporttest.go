// Package transporttest checks that a transport keeps the promises of package transport.
//
// It does not need package testing, so it also runs inside a game, for a platform that works only there.
package transporttest

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Transport is the transport to check. Both of its ends run in this process.
type Transport struct {
	// Open returns a new listener, and a dialer that reaches it. It is called once for each rule. Check closes the listener.
	Open func() (transport.Listener, transport.Dialer, error)
	// Wait lets a little time pass. Set it if the transport has a clock of its own, or needs pumping. The default sleeps for 1 ms.
	Wait func()
	// Timeout is how long one rule may take before it counts as broken. The default is a minute.
	Timeout time.Duration
}

// Check tries each rule in turn, and returns an error that names the first one that is broken. Datagrams may be lost meanwhile.
// It calls the transport from one goroutine at a time, though not from the caller's.
func Check(t Transport) error {
	if t.Open == nil {
		return errors.New("transporttest: the Transport has no Open; set it to a function that returns a listener and a dialer")
	}
	if t.Timeout = cmp.Or(t.Timeout, time.Minute); t.Wait == nil {
		t.Wait = func() { time.Sleep(time.Millisecond) }
	}
	for _, r := range rules {
		if err := t.try(r); err != nil {
			return fmt.Errorf("transporttest: the rule %q is broken: %w", r.name, err)
		}
	}
	return nil
}

func (t Transport) try(r rule) error {
	listener, dialer, err := t.Open()
	if err != nil {
		return fmt.Errorf("its Open failed: %w", err)
	}
	result := make(chan error, 1)
	go func() {
		trial := &trial{listener: listener, dialer: dialer, wait: t.Wait, deadline: time.Now().Add(t.Timeout)}
		result <- trial.run(r)
	}()
	select {
	case err := <-result:
		return err
	case <-time.After(2 * t.Timeout): // a trial that is running gives up long before
		return errors.New("a method did not return; none may wait for the network, or for the other end")
	}
}
