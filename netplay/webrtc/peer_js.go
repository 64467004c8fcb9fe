package webrtc

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

// A browser counts only what has not left as buffered, and all of that grows stale.
const maxBufferedDatagrams = 8 << 10

// browserPeer uses the browser's API itself. pion's wrapper of it would add its native ICE and DTLS to the download.
type browserPeer struct {
	conn     js.Value
	channels [2]js.Value
	handlers []handler
	manual   bool
}

type handler struct {
	target js.Value
	name   string
	f      js.Func
}

var uint8Array = js.Global().Get("Uint8Array")

func newPeer(options signalling.Options, events peerEvents) (_ peer, err error) {
	class := js.Global().Get("RTCPeerConnection")
	if class.Type() != js.TypeFunction {
		return nil, errors.New("this JavaScript runtime has no WebRTC; run the game in a page, and not in a worker")
	}
	defer catch(&err)
	servers := []any{}
	for _, s := range options.Servers {
		servers = append(servers, map[string]any{"urls": s.URL, "username": s.Username, "credential": s.Password})
	}
	p := &browserPeer{manual: options.Manual, conn: class.New(map[string]any{"iceServers": servers})}
	p.on(p.conn, "onicecandidate", func(event js.Value) {
		if c := event.Get("candidate"); c.IsNull() {
			events.onCandidate("")
		} else if text := c.Get("candidate").String(); text != "" {
			events.onCandidate(text)
		}
	})
	p.on(p.conn, "onconnectionstatechange", func(js.Value) {
		// A manual call may fail several times before its reply is pasted, and keepChecking revives it.
		waiting := p.manual && p.channels[transport.Reliable].Get("readyState").String() == "connecting"
		if p.conn.Get("connectionState").String() == "failed" && !waiting {
			events.onEnd()
		}
	})
	p.addChannel(transport.Datagram, events)
	p.addChannel(transport.Reliable, events)
	return p, nil
}

func (p *browserPeer) addChannel(channel transport.Channel, events peerEvents) {
	options := map[string]any{"negotiated": true, "id": int(channel)}
	if channel == transport.Datagram {
		options["ordered"], options["maxRetransmits"] = false, 0
	}
	c := p.conn.Call("createDataChannel", channelLabels[channel], options)
	c.Set("binaryType", "arraybuffer")
	p.on(c, "onopen", func(js.Value) { events.onOpen() })
	p.on(c, "onmessage", func(event js.Value) { events.onMessage(channel, bytesOf(event.Get("data"))) })
	if channel == transport.Reliable { // only its own close comes after its last message
		p.on(c, "onclose", func(js.Value) { events.onEnd() })
	}
	p.channels[channel] = c
}

// bytesOf returns nil, which no channel carries, for a text or for more than a frame.
func bytesOf(data js.Value) []byte {
	if data.Type() == js.TypeString || data.Get("byteLength").Int() > maxFrame {
		return nil
	}
	view := uint8Array.New(data)
	message := make([]byte, view.Length())
	js.CopyBytesToGo(message, view)
	return message
}

func (p *browserPeer) on(target js.Value, name string, handle func(event js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Set(name, f)
	p.handlers = append(p.handlers, handler{target, name, f})
}

// describe leaves the kind to the browser, which knows whether it has an offer to answer.
func (p *browserPeer) describe(ctx context.Context, _ messageKind) (string, error) {
	if _, err := await(ctx, p.conn.Call("setLocalDescription")); err != nil {
		return "", err
	}
	return p.description(), nil
}

func (p *browserPeer) description() string { return p.conn.Get("localDescription").Get("sdp").String() }

func (p *browserPeer) setRemote(ctx context.Context, kind messageKind, sdp string) error {
	_, err := await(ctx, p.conn.Call("setRemoteDescription", map[string]any{"type": string(kind), "sdp": sdp}))
	if err == nil && p.manual {
		go p.keepChecking(ctx, sdp)
	}
	return err
}

// keepChecking names the other end's candidates again and again. A browser drops one after 15 seconds without an answer,
// and its router would then close the port long before the reply is pasted.
func (p *browserPeer) keepChecking(ctx context.Context, sdp string) {
	for round := 0; ; round++ {
		select {
		case <-time.After(5 * time.Second):
		case <-ctx.Done():
			return
		}
		for line := range strings.Lines(sdp) {
			// With a new foundation, since a browser ignores a candidate that it has had before.
			if first, rest, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(first, "a=candidate:") {
				p.addCandidate(ctx, fmt.Sprintf("candidate:again%d %s", round, rest))
			}
		}
	}
}

func (p *browserPeer) addCandidate(ctx context.Context, candidate string) {
	_, _ = await(ctx, p.conn.Call("addIceCandidate", map[string]any{"candidate": candidate, "sdpMLineIndex": 0}))
}

func (p *browserPeer) send(channel transport.Channel, data []byte) (err error) {
	defer catch(&err)
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	p.channels[channel].Call("send", array)
	return nil
}

func (p *browserPeer) buffered(channel transport.Channel) int {
	return p.channels[channel].Get("bufferedAmount").Int()
}

func (p *browserPeer) relayed(ctx context.Context) bool {
	report, err := await(ctx, p.conn.Call("getStats"))
	if err != nil {
		return false
	}
	isRelay := func(id js.Value) bool {
		c := report.Call("get", id)
		return c.Truthy() && (c.Get("candidateType").String() == "relay" || c.Get("relayProtocol").Truthy())
	}
	all := js.Global().Get("Array").Call("from", report.Call("values"))
	for i := range all.Length() {
		pair := all.Index(i)
		if id := pair.Get("selectedCandidatePairId"); id.Truthy() {
			pair = report.Call("get", id)
		} else if !pair.Get("selected").Truthy() { // Firefox marks the pair itself
			continue
		}
		return pair.Truthy() && (isRelay(pair.Get("localCandidateId")) || isRelay(pair.Get("remoteCandidateId")))
	}
	return false
}

func (p *browserPeer) close() {
	for _, h := range p.handlers {
		h.target.Set(h.name, js.Null())
		h.f.Release()
	}
	p.conn.Call("close")
}
