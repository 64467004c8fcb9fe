package main

import (
	"image/color"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	maxChat   = 120 // characters in a message
	chatLines = 18
	chatWidth = 540
	chatSize  = 17
	chatStep  = 25
)

// chat is what the players have said, with the news of the room in between.
type chat struct {
	lines []chatLine
	draft string
}

type chatLine struct {
	text  string
	paint color.NRGBA
	at    time.Time
}

func (c *chat) hear(from profile, message []byte) {
	c.add(from.paint(), from.name+": "+printable(string(message), maxChat))
}

func (c *chat) note(news string) { c.add(dimColor, news) }

func (c *chat) add(paint color.NRGBA, text string) {
	announce(text)
	indent := "" // so that the rest of a message cannot pass for another player's
	for _, line := range wrap(text, chatSize, chatWidth-48) {
		c.lines = append(c.lines, chatLine{fit(indent+line, chatSize, chatWidth-24), paint, time.Now()})
		indent = "    "
	}
	c.lines = c.lines[max(0, len(c.lines)-chatLines):]
}

// showLines lays out the last few lines since a time, above a point.
func (c *chat) showLines(a *app, at vec, most int, since time.Time) {
	for i := range min(most, len(c.lines)) {
		if line := c.lines[len(c.lines)-1-i]; line.at.After(since) {
			y := at.Y - 20 - chatStep*float32(i)
			a.panel(faded(panelColor, 0.85), box{at.X, y - 12, textWidth(chatSize, line.text) + 24, 24})
			a.label(line.paint, chatSize, vec{X: at.X + 12, Y: y}, line.text)
		}
	}
}

// showField returns a message to send, or "".
func (c *chat) showField(a *app, at vec) (message string) {
	if a.pasted != "" {
		a.focus = &c.draft
	}
	if a.field(&c.draft, maxChat, box{at.X, at.Y, chatWidth, 36}, a.byInput("Press Enter to chat", "Tap to chat"), ebiten.KeyEnter) {
		message, c.draft = strings.TrimSpace(c.draft), ""
	}
	return message
}

// showPanel is the chat of a lobby. It returns a message to send, or "".
func (c *chat) showPanel(a *app) string {
	at := vec{X: 670, Y: 604}
	a.panel(panelColor, box{660, 90, chatWidth + 20, 560})
	a.label(textColor, 20, vec{X: 682, Y: 116}, "Chat")
	c.showLines(a, at, chatLines, time.Time{})
	return c.showField(a, at)
}

// showOverlay is the chat of a match, which keeps out of the way until it is opened. It returns a message to send, or "".
func (c *chat) showOverlay(a *app) string {
	at := vec{X: 14, Y: stage.y + stage.h - 46}
	if a.pointer.byTouch {
		at.X = (screenWidth - chatWidth) / 2 // between the pads
	}
	if a.barButton(a.withKey("Chat", ebiten.KeyEnter), a.typing) {
		a.focusOn(&c.draft, "Your message")
	}
	if a.focus == &c.draft || a.key(ebiten.KeyEnter) || a.pasted != "" {
		c.showLines(a, at, 6, time.Time{})
		return c.showField(a, at)
	}
	c.showLines(a, at, 6, a.now.Add(-8*time.Second))
	return ""
}
