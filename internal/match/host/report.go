package host

import (
	"bytes"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

// desyncReport gathers the states for a desync file.
type desyncReport struct {
	serial   int
	desync   replay.Desync
	captures []*transferRequest // one a side; nil where nobody still has the state
}

type desyncFile struct {
	serial int
	data   []byte
}

func newDesyncReport(serial int, tick int64, agreed replay.Side) *desyncReport {
	return &desyncReport{serial, replay.Desync{Tick: tick, Sides: []replay.Side{agreed}}, []*transferRequest{nil}}
}

// addSides groups the members by their checksum, and asks one of each side for its state.
func (r *desyncReport) addSides(members, minority []*member, t *transfers, now time.Duration) {
	tick := r.desync.Tick
	for _, m := range members {
		if m.loaded && m.checked >= tick {
			r.addToSide(0, m, t, now)
		}
	}
	for _, m := range minority {
		i := slices.IndexFunc(r.desync.Sides, func(s replay.Side) bool { return s.Checksum == m.sumAt(tick) })
		if i < 0 && len(r.captures) < replay.MaxSides {
			i = len(r.captures)
			r.captures = append(r.captures, nil)
			r.desync.Sides = append(r.desync.Sides, replay.Side{Checksum: m.sumAt(tick)})
		}
		if i > 0 {
			r.addToSide(i, m, t, now)
		}
	}
}

func (r *desyncReport) addToSide(i int, m *member, t *transfers, now time.Duration) {
	side, tick := &r.desync.Sides[i], r.desync.Tick
	side.Players |= m.slots
	if r.captures[i] != nil {
		return
	}
	side.Build = m.hello.Build
	if hasState := m.toldVerified <= tick && m.loadedTick <= tick; hasState && m.conn != nil {
		r.captures[i] = t.request(m, protocol.Capture, tick, now)
	}
}

// file writes the desync file with the states that have come. It fails if that would be too large to send.
func (r *desyncReport) file(header replay.Header, start *protocol.Start, log *protocol.Log, agreed protocol.SumReader) (file *desyncFile, ok bool) {
	room := replay.MaxStateSize
	for i, c := range r.captures {
		if c != nil && len(c.result) > 0 && len(c.result) <= room {
			r.desync.Sides[i].State, _ = state.ParseCapture(c.result) // a side with no state is still worth listing
			room -= len(c.result)
		}
	}
	var data bytes.Buffer
	header.Build = r.desync.Sides[0].Build
	out := recording{to: &data}
	out.extend(func() replay.Header { return header }, start, log, agreed.Range(0, r.desync.Tick+1))
	out.addDesync(&r.desync)
	if out.finish() != nil || data.Len() > protocol.MaxLogSize {
		return nil, false
	}
	return &desyncFile{r.serial, data.Bytes()}, true
}
