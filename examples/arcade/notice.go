package main

import (
	"image/color"
	"strings"
	"time"
)

// notice is the latest news. It takes the place of the help line, so it covers nothing at any size of window.
type notice struct {
	text  string
	paint color.NRGBA
	left  time.Duration // counted in frames, so that it does not pass while the tab is hidden
	fresh bool          // it is of this frame
}

var foot = box{0, screenHeight - helpHeight, screenWidth, helpHeight}

const noticeWidth = screenWidth - 32

// say shows a notice for long enough to read it, or until the screen changes.
func (u *ui) say(paint color.NRGBA, text string) {
	text = strings.TrimSpace(text)
	u.notice = notice{text: text, paint: paint, left: 4*time.Second + time.Duration(len(text))*60*time.Millisecond, fresh: true}
	announce(text)
}

// dropStaleNotice is for a change of screen. A notice of the frame that made the change is about the next screen.
func (u *ui) dropStaleNotice() {
	if !u.notice.fresh {
		u.notice = notice{}
	}
}

func (n *notice) age(frame time.Duration) {
	n.left, n.fresh = n.left-min(frame, 100*time.Millisecond), false
}

// showFoot shows the notice, or else the help.
func (u *ui) showFoot() {
	text, back, ink, sizes := u.help, panelColor, dimColor, []float32{16, 14}
	if u.notice.left > 0 {
		text, back, ink, sizes = u.notice.text, u.notice.paint, backColor, []float32{20, 18, 16}
	}
	u.later(func(c *canvas) { c.panel(back, foot, 0) })
	lines, size := footLines(text, sizes)
	for i, line := range lines {
		u.centred(ink, size, foot.centre().Add(vec{Y: (size + 2) * (float32(i) - float32(len(lines)-1)/2)}), line)
	}
}

// footLines sets a text in one line at the first size that allows it, or else in two at the last.
func footLines(text string, sizes []float32) (lines []string, size float32) {
	for _, size = range sizes {
		if textWidth(size, text) <= noticeWidth {
			return []string{text}, size
		}
	}
	lines = wrap(text, size, noticeWidth)
	if len(lines) > 2 {
		lines = []string{lines[0], fit(lines[1]+"…", size, noticeWidth)}
	}
	return lines, size
}
