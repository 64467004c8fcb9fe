//go:build !js

package main

const (
	inBrowser   = false
	exportLabel = "File"

	fullAdvice    = "The disk is full. Delete some replays in the menu."
	refusedAdvice = "The arcade's folder cannot be used. Check that it exists, and that you may write to it."
)

// These do a page's jobs. A desktop takes dropped files, and turns touches into the mouse.

func announce(string)    {}
func publish([]caption)  {}
func whenClosing(func()) {}
func pickFile()          {}

func watchTouches() (touchScreen bool) { return false }
func takeTouches() []touch             { return nil }

func openTextBox(string, string)                     {}
func readTextBox() (text string, open, entered bool) { return "", false, false }
func closeTextBox()                                  {}
