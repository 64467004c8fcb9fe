package main

// answers are from the clipboard and the file picker, which answer when they like. A frame must not wait for them.
var answers = make(chan func(*app))

// requestCopy calls done in a later frame.
func requestCopy(text string, done func(copied bool)) {
	go func() {
		copied := copyText(text)
		answers <- func(*app) { done(copied) }
	}()
}

// requestPaste sets the ui's pasted in a later frame.
func requestPaste() {
	go func() {
		text, err := pasteText()
		answers <- func(a *app) {
			a.pasted = text
			if !a.failed("Nothing was pasted.", err) && text == "" {
				a.say(textColor, "There is no text to paste. Copy some first.")
			}
		}
	}()
}
