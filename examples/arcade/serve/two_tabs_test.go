package main

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

func (t tab) roomCode() string {
	t.see("Friends join with")
	captions := t.captions()
	return captions[slices.IndexFunc(captions, func(c caption) bool { return regexp.MustCompile(`^\w{4}-\w{4}$`).MatchString(c.Text) })].Text
}

// front shows one of a window's tabs, which must hide the other.
func front(shown, hidden tab) {
	shown.Helper()
	shown.show()
	hidden.eventually("the tab hidden", func() bool { return evaluate[bool](hidden, "document.hidden") })
}

// seeTimePass waits for the match's clock to leave the second that it shows.
func (t tab) seeTimePass() {
	t.Helper()
	clock := func() string {
		for _, c := range t.captions() {
			if regexp.MustCompile(`^\d+:\d\d$`).MatchString(c.Text) {
				return c.Text
			}
		}
		return ""
	}
	first := ""
	t.eventually("the clock", func() bool { first = clock(); return first != "" })
	t.eventually("the clock move on from "+first, func() bool { return clock() != first })
}

func playInTwoTabs(t *testing.T, url string, isolated bool) {
	w := window{ctx: startWindow(t, chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns,MediaRouter")), url: url}
	arrive := func(name string) (tab, func()) {
		page, closeTab := w.open(t, "seconds=600")
		page.see("Lockstep Arcade")
		page.goOnline("Digit3")
		page.press("KeyN")
		for range 3 {
			page.press("Backspace") // the other tab's name
		}
		page.press("Enter")
		page.write("KeyN", name)
		return page, closeTab
	}
	ann, closeAnn := arrive("Ann")
	ann.press("KeyF")
	ann.see("never matched")
	bob, _ := arrive("Bob")
	front(bob, ann)
	bob.press("KeyF")
	bob.see("Ann is away")
	bob.seeTimePass()
	front(ann, bob)
	ann.see("Bob is away")
	ann.seeTimePass()
	ann.press("Escape")
	front(bob, ann)
	bob.see("Ann has left")
	bob.clickOn("Find another match")
	bob.see("Looking for an opponent")
	bob.press("Escape")

	if isolated { // the hidden tab has to host
		bob.press("KeyD")
		bob.press("KeyF")
		front(ann, bob)
		ann.press("KeyD")
		time.Sleep(2 * time.Second) // so that Bob has waited longest; if not, this only proves less
		ann.press("KeyF")
		ann.see("Bob is away")
		ann.seeTimePass()
		ann.press("Escape")
		ann.press("KeyD")
		front(bob, ann)
		bob.see("Ann has left")
		bob.press("Escape")
		bob.press("KeyD")
	}

	front(ann, bob)
	ann.press("KeyO")
	code := ann.roomCode()
	ann.press("KeyR")
	front(bob, ann)
	bob.write("KeyJ", code)
	bob.see("Bob (you)")
	bob.press("KeyR")
	bob.see("Ann is away")
	_, err := chromedp.Call(ann.ctx, cdpage.Close, cdp.Empty{})
	ann.must(err)
	closeAnn()
	bob.see("Back to the room")
	bob.seeTimePass()
	bob.clickOn("Back to the room")
	bob.see("You left the match")
}
