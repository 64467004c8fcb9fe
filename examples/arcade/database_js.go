package main

import (
	"fmt"
	"io/fs"
	"math"
	"syscall/js"
	"time"
)

// database is the browser's volume. It is IndexedDB, because one replay of Sand can outgrow all of localStorage.
//
// A file is one record under its name, and one under [name, offset] for each time that it was extended.
type database struct {
	connection js.Value
	err        error // why there is none
}

const (
	databaseName = "lockstep-arcade"
	objectStore  = "files"
)

// openStore never fails: the games can be played where nothing can be kept.
func openStore(string) (*store, error) {
	d := &database{}
	d.err = d.open()
	return newStore(d, true), nil
}

func (d *database) open() (err error) {
	defer catch(&err)
	// Through Reflect, since only a call's exception can be caught, and this property may throw.
	request := js.Global().Get("Reflect").Call("get", js.Global(), "indexedDB").Call("open", databaseName, 1)
	request.Set("onupgradeneeded", js.FuncOf(func(js.Value, []js.Value) any {
		return request.Get("result").Call("createObjectStore", objectStore)
	}))
	if err := awaitOutcome(request, "success", "error"); err != nil {
		return err
	}
	d.connection = request.Get("result")
	return nil
}

// catch turns the panic of a JavaScript exception into an error.
func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case js.Error:
		*err = databaseError(thrown.Value)
	default:
		*err = fmt.Errorf("%w: %v", errStorageRefused, thrown)
	}
}

func databaseError(exception js.Value) error {
	kind := errStorageRefused
	if exception.Type() == js.TypeObject && exception.Get("name").String() == "QuotaExceededError" {
		kind = errStorageFull
	}
	return fmt.Errorf("%w: %s", kind, js.Global().Call("String", exception))
}

// awaitOutcome waits for one of two events of a request or a transaction.
func awaitOutcome(target js.Value, success, failure string) error {
	const patience = 30 * time.Second
	events := make(chan string, 1)
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any { events <- args[0].Get("type").String(); return nil })
	defer listener.Release()
	for _, event := range []string{success, failure} {
		target.Call("addEventListener", event, listener)
		defer target.Call("removeEventListener", event, listener)
	}
	select {
	case event := <-events:
		if event == failure {
			return databaseError(target.Get("error"))
		}
		return nil
	case <-time.After(patience):
		return fmt.Errorf("%w: IndexedDB does not answer", errStorageRefused)
	}
}

// transact returns once the requests are committed, since a full disk shows only then.
func (d *database) transact(mode string, request func(files js.Value)) (err error) {
	if d.err != nil {
		return d.err
	}
	defer catch(&err)
	transaction := d.connection.Call("transaction", objectStore, mode)
	request(transaction.Call("objectStore", objectStore))
	// A write is committed now, in case the page is closing. A read is not: Chromium would complete it before a large record has arrived.
	if mode == "readwrite" {
		transaction.Call("commit")
	}
	return awaitOutcome(transaction, "complete", "abort")
}

func extensions(name string) js.Value {
	return js.Global().Get("IDBKeyRange").Call("bound", []any{name, 0}, []any{name, math.Inf(1)})
}

func (d *database) read(name string) (data []byte, err error) {
	var first, rest js.Value
	err = d.transact("readonly", func(files js.Value) {
		first, rest = files.Call("getAll", name), files.Call("getAll", extensions(name))
	})
	if err != nil {
		return nil, err
	}
	if first.Get("result").Length() == 0 {
		return nil, fs.ErrNotExist
	}
	defer catch(&err)
	pieces := first.Get("result").Call("concat", rest.Get("result"))
	for i := range pieces.Length() {
		data = append(data, bytesFromJS(pieces.Index(i))...)
	}
	return data, nil
}

func (d *database) write(name string, data []byte) error {
	return d.transact("readwrite", func(files js.Value) {
		files.Call("put", bytesToJS(data), name)
		files.Call("delete", extensions(name))
	})
}

func (d *database) extend(name string, offset int, data []byte) error {
	if offset == 0 {
		return d.write(name, data)
	}
	return d.transact("readwrite", func(files js.Value) { files.Call("put", bytesToJS(data), []any{name, offset}) })
}

func (d *database) remove(name string) error {
	return d.transact("readwrite", func(files js.Value) {
		files.Call("delete", name)
		files.Call("delete", extensions(name))
	})
}

func (d *database) names() (names []string, err error) {
	var keys js.Value
	err = d.transact("readonly", func(files js.Value) {
		keys = files.Call("getAllKeys", js.Global().Get("IDBKeyRange").Call("upperBound", []any{})) // strings sort before arrays
	})
	if err != nil {
		return nil, err
	}
	for i := range keys.Get("result").Length() {
		names = append(names, keys.Get("result").Index(i).String())
	}
	return names, nil
}

func (*database) export(name string, data []byte) (where string, err error) {
	urls, link := js.Global().Get("URL"), document.Call("createElement", "a")
	address := urls.Call("createObjectURL", js.Global().Get("Blob").New([]any{bytesToJS(data)}))
	time.AfterFunc(time.Minute, func() { urls.Call("revokeObjectURL", address) })
	link.Set("href", address)
	link.Set("download", name)
	link.Call("click")
	return "Look for " + name + " in your browser's downloads.", nil
}
