package main

import "syscall/js"

var clipboard = js.Global().Get("navigator").Get("clipboard") // missing unless the page is secure or local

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
