package main

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"slices"
	"syscall/js"
)

// store is the page's memory. What a player wants to keep is downloaded.
type store struct{ files map[string]*memoryFile }

type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Close() error { return nil }

func openStore(string) (*store, error) { return &store{map[string]*memoryFile{}}, nil }

func (s *store) create(name string) io.WriteCloser {
	s.files[name] = &memoryFile{}
	return s.files[name]
}

func (s *store) read(name string) ([]byte, error) {
	if s.files[name] == nil {
		return nil, fs.ErrNotExist
	}
	return s.files[name].Bytes(), nil
}

func (s *store) names() []string { return slices.Collect(maps.Keys(s.files)) }

var document = js.Global().Get("document")

func (s *store) export(name string) string {
	data := js.Global().Get("Uint8Array").New(s.files[name].Len())
	js.CopyBytesToJS(data, s.files[name].Bytes())
	link := document.Call("createElement", "a")
	link.Set("href", js.Global().Get("URL").Call("createObjectURL", js.Global().Get("Blob").New([]any{data})))
	link.Set("download", name)
	link.Call("click")
	return "It is in your downloads, as " + name
}

// announce tells screen readers what the canvas says.
func announce(notice string) {
	if status := document.Call("getElementById", "status"); status.Truthy() {
		status.Set("textContent", notice)
	}
}

var clipboard = js.Global().Get("navigator").Get("clipboard") // missing unless the page is secure or local

// await waits for a promise, so it needs a goroutine of its own.
func await(promise js.Value) (value js.Value, kept bool) {
	outcomes := make(chan js.Value, 1)
	settled := js.FuncOf(func(_ js.Value, args []js.Value) any { outcomes <- args[0].Index(0); return nil })
	defer settled.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settled)
	outcome := <-outcomes
	return outcome.Get("value"), outcome.Get("status").String() == "fulfilled"
}

func copyText(text string) (copied bool) {
	if clipboard.Truthy() {
		_, copied = await(clipboard.Call("writeText", text))
	}
	return copied
}

func pasteText() (string, error) {
	if clipboard.Truthy() && clipboard.Get("readText").Truthy() {
		if text, allowed := await(clipboard.Call("readText")); allowed {
			return text.String(), nil
		}
	}
	if text := js.Global().Call("prompt", "Paste it here"); text.Truthy() {
		return text.String(), nil
	}
	return "", nil
}
