package hidden

import (
	"syscall/js"
	"time"
)

// A program in a worker or in Node.js has no document, and nothing slows its timers.
func init() {
	if document := js.Global().Get("document"); document.Type() == js.TypeObject && document.Get("addEventListener").Truthy() {
		Current = browserPage{document}
	}
}

type browserPage struct{ document js.Value }

func (p browserPage) Hidden() bool { return p.document.Get("hidden").Truthy() }

func (browserPage) Now() time.Time { return time.Now() }

func (p browserPage) Watch(f func()) (stop func()) {
	changed, stopped := make(chan struct{}, 1), make(chan struct{})
	onChange := signaller(changed)
	p.document.Call("addEventListener", "visibilitychange", onChange)
	go func() {
		defer onChange.Release()
		defer p.document.Call("removeEventListener", "visibilitychange", onChange)
		for {
			if p.Hidden() {
				p.repeat(f, stopped)
			}
			select {
			case <-changed:
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

// repeat calls f until the page is shown or stopped is closed.
//
// A hidden page's timers fire once a second, and later once a minute, but a worker's keep time. Where no worker can be had,
// Go's timer does better than the page's: it also fires when another event wakes the program, such as a socket's message.
func (p browserPage) repeat(f func(), stopped <-chan struct{}) {
	const withWorker, withoutWorker = 100 * time.Millisecond, 12 * time.Millisecond
	beats := make(chan struct{}, 1)
	onBeat := signaller(beats)
	defer onBeat.Release()
	defer startWorker(onBeat)()
	timer := time.NewTimer(withoutWorker)
	defer timer.Stop()
	for {
		pause := withoutWorker
		select {
		case <-beats:
			pause = withWorker
		case <-timer.C:
		case <-stopped:
			return
		}
		if !p.Hidden() {
			return
		}
		f()
		// After f, since with a timer that is always due Go would never go back to the browser.
		timer.Reset(pause)
	}
}

const workerSource = "setInterval(() => postMessage(0), 16)"

// startWorker starts none if the page's Content-Security-Policy forbids it. A browser then throws, or fails the worker later.
func startWorker(onBeat js.Func) (stop func()) {
	stop = func() {}
	defer func() { _ = recover() }()
	global := js.Global()
	url := global.Get("URL").Call("createObjectURL", global.Get("Blob").New([]any{workerSource}, map[string]any{"type": "text/javascript"}))
	defer global.Get("URL").Call("revokeObjectURL", url)
	worker := global.Get("Worker").New(url)
	worker.Set("onmessage", onBeat)
	return func() {
		worker.Set("onmessage", js.Null())
		worker.Call("terminate")
	}
}

// signaller leaves the work to a goroutine, since a callback that waits would hang the page.
func signaller(wake chan<- struct{}) js.Func {
	return js.FuncOf(func(js.Value, []js.Value) any {
		select {
		case wake <- struct{}{}:
		default:
		}
		return nil
	})
}
