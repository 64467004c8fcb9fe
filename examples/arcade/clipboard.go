package main

// The clipboard answers when it likes, and a frame must not wait for it.
var clipboardAnswers = make(chan func(*app))

// requestCopy calls done in a later frame.
func requestCopy(text string, done func(copied bool)) {
	go func() {
		copied := copyText(text)
		clipboardAnswers <- func(*app) { done(copied) }
	}()
}

// requestPaste sets the ui's pasted in a later frame.
func requestPaste() {
	go func() {
		text, err := pasteText()
		clipboardAnswers <- func(a *app) {
			a.pasted = text
			a.fail(err)
		}
	}()
}
