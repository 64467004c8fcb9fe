package host

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// Files after maxDesyncReports would say the same, and each is as long as the match.
const maxDesyncReports = 4

// desyncs tells the members of each desync, and collects a report on one at a time.
type desyncs struct {
	count   int
	reports int
	report  *desyncReport // nil unless one is being collected
}

// desyncNotices is the last that a member was told of a desync, which is kept for its next connection.
type desyncNotices struct {
	desync     *protocol.Desync
	desyncFile *desyncFile
}

// announce tells everybody that the minority left the agreed side at a tick. It needs their checksums, so call it before they unload.
func (d *desyncs) announce(tick int64, agreed replay.Side, members, minority []*member, t *transfers, now time.Duration) {
	d.count++
	if d.report == nil && d.reports < maxDesyncReports {
		d.reports++
		d.report = newDesyncReport(d.count, tick, agreed)
		d.report.addSides(members, minority, t, now)
	}
	var slots lockstep.Slots
	for _, m := range minority {
		slots |= m.slots
	}
	for _, m := range members {
		if m.active() {
			m.desync = &protocol.Desync{Serial: d.count, Tick: tick, Minority: slots, Yours: slices.Contains(minority, m)}
			m.send(m.desync)
		}
	}
}

func (d *desyncs) collecting() bool { return d.report != nil }

// collected reports whether there is a report that waits for no more captures.
func (d *desyncs) collected(now time.Duration) bool {
	return d.report != nil && !slices.ContainsFunc(d.report.captures, func(r *transferRequest) bool { return r != nil && !r.settled(now) })
}

// takeReport stops collecting, and returns the report or nil.
func (d *desyncs) takeReport(t *transfers) *desyncReport {
	report := d.report
	if report == nil {
		return nil
	}
	for _, r := range report.captures {
		t.release(r)
	}
	d.report = nil
	return report
}

// offerDesyncFile sends a file to a member that was told of a desync.
func (m *member) offerDesyncFile(file *desyncFile) {
	if m.desync != nil {
		m.desyncFile = file
		m.outgoing.Add(protocol.DesyncFile, file.serial, file.data)
	}
}

// repeatDesync sends again what may have been lost with a connection. The serial lets the player drop a double.
func (m *member) repeatDesync() {
	if m.desync != nil {
		notice := *m.desync
		notice.Yours = notice.Yours && !m.loaded
		m.send(&notice)
	}
	if m.desyncFile != nil {
		m.outgoing.Add(protocol.DesyncFile, m.desyncFile.serial, m.desyncFile.data)
	}
}
