package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestInTheTabsOfOneWindow(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it is slow, and needs Chromium and Xvfb; set CI=true to run it")
	}
	w := openWindow(t)
	t.Run("two tabs match, take turns, and one is closed", w.matchTwoTabs)
	t.Run("a room outlives its hidden creator, who plays on", func(t *testing.T) { w.leaveRoom(t, "") })
	t.Run("also where workers are forbidden", func(t *testing.T) { w.leaveRoom(t, "&strict") })
	t.Run("a hidden session is updated with no message to wake it", w.countUpdates)
	t.Run("an abandoned socket is closed", w.abandonSockets)
	t.Run("a stuck socket takes no more", w.floodSocket)
}

type progress struct{ Verified, Own, Other, MostEffects int }

// play waits for some more ticks to be verified, and returns how many each player pressed on.
func (t tab) play(ticks int) progress {
	t.Helper()
	from, began := evaluate[progress](t, "progress"), time.Now()
	for ; time.Since(began) < time.Minute; time.Sleep(100 * time.Millisecond) {
		if now := evaluate[progress](t, "progress"); now.Verified >= from.Verified+ticks {
			t.Logf("%d ticks took %v", now.Verified-from.Verified, time.Since(began).Round(10*time.Millisecond))
			return progress{now.Verified, now.Own - from.Own, now.Other - from.Other, now.MostEffects}
		}
	}
	t.Fatalf("the match is stuck at %+v, and the page says %q", evaluate[progress](t, "progress"), t.status())
	return progress{}
}

// stayHidden lets the relay's patience pass. It fails unless the browser really throttles the tab.
func (t tab) stayHidden() {
	time.Sleep(time.Second)
	beats := evaluate[int](t, "beats")
	time.Sleep(relayTimeout + time.Second)
	beats = evaluate[int](t, "beats") - beats
	if t.Logf("the hidden page's timer fired %d times", beats); !evaluate[bool](t, "document.hidden") || beats > 10 {
		t.Fatal("the tab is not hidden and throttled")
	}
}

func (w window) matchTwoTabs(t *testing.T) {
	first, _ := w.open(t, "do=queue&address="+w.relay)
	first.await("waiting")
	w.open(t, "")
	first.stayHidden()
	second, closeSecond := w.open(t, "do=queue&address="+w.relay)
	second.await("netplay.Away")
	second.play(30)
	if p := second.play(240); p.Own < 120 || p.Other != 0 {
		t.Errorf("with the other player hidden: %+v", p)
	}

	first.show()
	first.await("netplay.Started")
	first.play(60)
	if p := first.play(120); p.Own < 60 || p.Other != 0 || p.MostEffects > 60 {
		t.Errorf("after changing tabs: %+v", p)
	}

	began := time.Now()
	closeSecond()
	first.await("netplay.Disconnected")
	t.Logf("the closed tab was reported after %v", time.Since(began))
}

func (w window) leaveRoom(t *testing.T, options string) {
	creator, _ := w.open(t, "do=create&play&address="+w.relay+options)
	code := regexp.MustCompile(`code (\S+)`).FindStringSubmatch(creator.await("code"))[1]
	w.open(t, "")
	creator.stayHidden()
	friend, _ := w.open(t, "do=join&code="+code+"&address="+w.relay)
	friend.await("netplay.Away") // the creator's game has not given its input function yet
	creator.show()
	if said := creator.await("netplay.Started"); strings.Contains(said, "Interrupted") {
		t.Errorf("the creator's page says %q", said)
	}
	friend.show()
	friend.play(90)
	if p := friend.play(180); p.Other < 150 {
		t.Errorf("with the creator hidden: %+v", p)
	}
}

func (w window) countUpdates(t *testing.T) {
	page, _ := w.open(t, "do=count")
	page.await("joined")
	time.Sleep(300 * time.Millisecond)
	if n := evaluate[int](page, "updates"); n != 0 {
		t.Errorf("a visible page's session updated itself %d times", n)
	}
	w.open(t, "")
	before, began := evaluate[int](page, "updates"), time.Now()
	time.Sleep(3 * time.Second)
	rate := float64(evaluate[int](page, "updates")-before) / time.Since(began).Seconds()
	// A throttled timer would give one at the most.
	if t.Logf("it was updated %.0f times a second", rate); rate < 10 {
		t.Error("that is too few")
	}
}
