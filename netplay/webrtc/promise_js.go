package webrtc

import (
	"context"
	"errors"
	"syscall/js"
)

// catch, when deferred, turns what the browser throws into an error.
func catch(err *error) {
	if thrown := recover(); thrown != nil {
		*err = thrown.(js.Error)
	}
}

// await waits for a promise. Those of a closed RTCPeerConnection never settle, so it also ends with the context.
func await(ctx context.Context, promise js.Value) (js.Value, error) {
	promises := js.Global().Get("Promise")
	// Racing with a promise of our own means that the callback always runs, and so can be released.
	var giveUp js.Value
	keep := js.FuncOf(func(_ js.Value, args []js.Value) any {
		giveUp = args[1]
		return nil
	})
	defer keep.Release()
	race := promises.Call("race", []any{promise, promises.New(keep)})
	defer context.AfterFunc(ctx, func() { giveUp.Invoke(ctx.Err().Error()) })()

	settled := make(chan js.Value, 1)
	done := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- args[0].Index(0)
		return nil
	})
	defer done.Release()
	promises.Call("allSettled", []any{race}).Call("then", done)
	result := <-settled
	if result.Get("status").String() != "fulfilled" {
		return js.Undefined(), errors.New(js.Global().Call("String", result.Get("reason")).String())
	}
	return result.Get("value"), nil
}
