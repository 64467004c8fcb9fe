package main

import (
	"sync"
	"syscall/js"
)

// textBox is a real text field, since a phone shows its keyboard only for one. It is at the top, where that cannot cover it.
type textBox struct {
	form, input js.Value
	entered     bool
}

var theTextBox = sync.OnceValue(func() *textBox {
	element := func(tag, style string) js.Value {
		e := document.Call("createElement", tag)
		e.Get("style").Set("cssText", style)
		return e
	}
	b := &textBox{
		form:  element("form", "position: fixed; inset: 0 0 auto; gap: 8px; padding: 8px; background: #1a2032"),
		input: element("input", "flex: 1; min-width: 0; padding: 8px; font: 16px system-ui"),
	}
	enter := element("button", "padding: 8px 20px; font: 16px system-ui")
	enter.Set("textContent", "Enter")
	b.form.Call("append", b.input, enter)
	document.Get("body").Call("append", b.form)
	listen(b.form, "submit", func(e js.Value) {
		e.Call("preventDefault")
		b.entered = true
	})
	listen(b.input, "keydown", func(e js.Value) {
		if e.Get("key").String() == "Escape" {
			b.close()
		}
	})
	// Some phones show the keyboard only from within a touch's own event.
	listen(gameCanvas(), "touchend", func(js.Value) {
		if b.open() {
			b.input.Call("blur")
			b.input.Call("focus")
		}
	})
	return b
})

func (b *textBox) open() bool { return b.form.Get("style").Get("display").String() == "flex" }

func openTextBox(hint, text string) {
	b := theTextBox()
	b.entered = false
	b.form.Get("style").Set("display", "flex")
	b.input.Set("placeholder", hint)
	b.input.Set("value", text)
	b.input.Call("focus")
}

func readTextBox() (text string, open, entered bool) {
	b := theTextBox()
	return b.input.Get("value").String(), b.open(), b.entered
}

func closeTextBox() { theTextBox().close() }

func (b *textBox) close() {
	b.form.Get("style").Set("display", "none")
	gameCanvas().Call("focus")
}
