package host

import (
	"bytes"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

const (
	// A fault that is still there after this many reloads will not go away.
	maxReloads = 3
	// Later files would say the same, and each is as long as the match.
	maxInquests = 4
)

// inquest gathers the states for a desync file.
type inquest struct {
	serial   int
	desync   replay.Desync
	captures []*errand // one a side; nil where nobody still has the state
}

type desyncFile struct {
	serial int
	data   []byte
}

// desync deals with all whose first wrong checksum is that of tick.
func (h *Host) desync(tick int64) {
	var odd []*member
	var minority lockstep.Slots
	for _, m := range h.members {
		if h.strayed(m) && m.checked+1 == tick {
			odd, minority = append(odd, m), minority|m.slots
		}
	}
	if h.desyncs++; h.inquest == nil && h.inquests < maxInquests {
		h.openInquest(tick, odd)
	}
	for _, m := range h.members {
		if m.active() {
			m.desync = &protocol.Desync{Serial: h.desyncs, Tick: tick, Minority: minority, Yours: slices.Contains(odd, m)}
			h.send(m, m.desync)
		}
	}
	for _, m := range odd {
		m.unload()
		if m.reloads++; !h.config.Policy.Recover || m.reloads > maxReloads {
			h.dismiss(m, protocol.Endf(protocol.Desynced, "this machine's state differs from the agreed one at tick %d; give the desync file to lockstep why", tick))
		}
	}
}

func (h *Host) openInquest(tick int64, odd []*member) {
	q := &inquest{serial: h.desyncs, desync: replay.Desync{Tick: tick}, captures: []*errand{nil}}
	q.desync.Sides = []replay.Side{{Checksum: h.agreed.At(tick), Build: h.first.Build}}
	testify := func(m *member, i int) {
		side := &q.desync.Sides[i]
		if side.Players |= m.slots; q.captures[i] != nil {
			return
		}
		if side.Build = m.hello.Build; m.conn != nil && m.told <= tick && m.origin <= tick {
			q.captures[i] = h.ask(m, protocol.Capture, tick)
		}
	}
	for _, m := range h.members {
		if m.loaded && m.checked >= tick {
			testify(m, 0)
		}
	}
	for _, m := range odd {
		i := slices.IndexFunc(q.desync.Sides, func(s replay.Side) bool { return s.Checksum == m.sumAt(tick) })
		if i < 0 && len(q.captures) < replay.MaxSides {
			i, q.captures = len(q.captures), append(q.captures, nil)
			q.desync.Sides = append(q.desync.Sides, replay.Side{Checksum: m.sumAt(tick)})
		}
		if i > 0 {
			testify(m, i)
		}
	}
	h.inquest, h.inquests = q, h.inquests+1
}

func (h *Host) pursueInquest() {
	if q := h.inquest; q != nil && !slices.ContainsFunc(q.captures, func(e *errand) bool { return e != nil && !h.settled(e) }) {
		h.concludeInquest()
	}
}

// concludeInquest writes the file with the states that have come, and hands it to everybody.
func (h *Host) concludeInquest() {
	q := h.inquest
	if h.inquest = nil; q == nil {
		return
	}
	room := replay.MaxStateSize
	for i, e := range q.captures {
		if e != nil && len(e.result) > 0 && len(e.result) <= room {
			q.desync.Sides[i].State, _ = state.ParseCapture(e.result) // a side with no state is still worth listing
			room -= len(e.result)
		}
	}
	var file bytes.Buffer
	var r recording
	if h.write(&r, &file, q.desync.Sides[0].Build, q.desync.Tick); r.err == nil {
		r.err = r.writer.WriteDesync(&q.desync)
	}
	if r.finish() != nil || file.Len() > protocol.MaxLogSize {
		return // the event has told of the desync all the same
	}
	if h.config.OnDesync != nil {
		h.config.OnDesync(&q.desync, file.Bytes())
	}
	for _, m := range h.members {
		if m.desync != nil {
			m.file = &desyncFile{q.serial, file.Bytes()}
			m.transfers.Add(protocol.DesyncFile, q.serial, file.Bytes())
		}
	}
}

// repeatDesync sends again what may have been lost with a connection. The serial lets the player drop a double.
func (h *Host) repeatDesync(m *member) {
	if m.desync != nil {
		notice := *m.desync
		notice.Yours = notice.Yours && !m.loaded
		h.send(m, &notice)
	}
	if m.file != nil {
		m.transfers.Add(protocol.DesyncFile, m.file.serial, m.file.data)
	}
}
