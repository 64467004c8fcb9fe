package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"time"
)

// The menu lists the files with these endings.
const (
	replayEnding = ".replay"
	saveEnding   = ".sand"
	layoutEnding = ".layout"
)

const stampLayout = "2006-01-02 15.04.05.000"

// stampedName sorts by time. It ends in random letters, because two tabs can start a match in the same millisecond.
func stampedName(what, ending string) string {
	return fmt.Sprintf("%s %s %s%s", time.Now().Format(stampLayout), what, strings.ToLower(rand.Text()[:3]), ending)
}

// whenMade returns the time in a stamped name, or else the name.
func whenMade(name string) string {
	made, err := time.Parse(stampLayout, name[:min(len(name), len(stampLayout))])
	if err != nil {
		return printable(name, 60)
	}
	return made.Format("2 Jan 15:04:05")
}

// download gives the player a file, and says so after some other news, which may be "".
func (a *app) download(news, name string, data []byte) {
	where, err := a.store.volume.export(name, data)
	if !a.failed(news+" The file could not be written.", err) {
		a.say(textColor, news+" "+where)
	}
}

// recordMatch gives each match of a lobby a replay of its own.
func (a *app) recordMatch(game string) func(int) (io.WriteCloser, error) {
	return func(int) (io.WriteCloser, error) {
		return a.store.record(stampedName(game+" online", replayEnding)), nil
	}
}
