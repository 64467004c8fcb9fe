package main

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall/js"
)

const (
	inBrowser   = true
	exportLabel = "Download"

	fullAdvice    = "The browser's storage is full. Delete some replays in the menu, and download what you want to keep."
	refusedAdvice = "The browser does not let this page store anything. Download what you want to keep before you close it."
)

var document = js.Global().Get("document")

// listen handles an event for as long as the page lasts. The handler must not wait.
func listen(target js.Value, event string, handle func(event js.Value)) {
	target.Call("addEventListener", event, js.FuncOf(func(_ js.Value, args []js.Value) any { handle(args[0]); return nil }))
}

func bytesToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func bytesFromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// await waits for a promise, so it needs a goroutine of its own.
func await(promise js.Value) (value js.Value, kept bool) {
	outcomes := make(chan js.Value, 1)
	settled := js.FuncOf(func(_ js.Value, args []js.Value) any { outcomes <- args[0].Index(0); return nil })
	defer settled.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settled)
	outcome := <-outcomes
	return outcome.Get("value"), outcome.Get("status").String() == "fulfilled"
}

// whenClosing runs f when the page is closed or reloaded. It gets only as far as it can without waiting.
func whenClosing(f func()) { listen(js.Global(), "pagehide", func(js.Value) { go f() }) }

// announce tells screen readers of some news.
func announce(news string) {
	if status := document.Call("getElementById", "status"); status.Truthy() {
		status.Set("textContent", news)
	}
}

var published []caption

// publish copies the canvas's words to the page for screen readers, with their places for the tests.
func publish(captions []caption) {
	if slices.Equal(captions, published) {
		return
	}
	published = slices.Clone(captions)
	if mirror := document.Call("getElementById", "screen"); mirror.Truthy() {
		var lines []string
		for _, c := range captions {
			lines = append(lines, c.Text)
		}
		places, _ := json.Marshal(captions) // it is plain data
		mirror.Set("textContent", strings.Join(lines, "\n"))
		mirror.Get("dataset").Set("captions", string(places))
	}
}

// pickFile asks the player for a file, and opens it in a later frame.
func pickFile() {
	picker := document.Call("createElement", "input")
	picker.Set("type", "file")
	listen(picker, "change", func(js.Value) {
		if file := picker.Get("files").Index(0); file.Truthy() {
			go func() {
				data, err := readPicked(file)
				answers <- func(a *app) { a.openRead(data, err) }
			}()
		}
	})
	picker.Call("click")
}

func readPicked(file js.Value) ([]byte, error) {
	if file.Get("size").Float() > maxFileSize {
		return nil, errTooLarge
	}
	buffer, read := await(file.Call("arrayBuffer"))
	if !read {
		return nil, problem("The browser could not read it. Choose it again.")
	}
	return bytesFromJS(js.Global().Get("Uint8Array").New(buffer)), nil
}
