package host

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

func (h *Host) tryStart() {
	if h.admission.first == nil {
		return
	}
	if failed := h.level.collect(&h.transfers, h.now); failed != nil {
		h.expel(failed, protocol.Endf(protocol.Violation, "the level did not arrive, or is larger than this host's limit of %d bytes; keep large data in the game's Assets",
			min(h.config.MaxStateSize, replay.MaxLevelSize)))
	}
	if !h.level.complete {
		h.level.ask(h.admission.members, &h.transfers, h.now)
		return
	}
	vacant, ok := h.admission.quorum(h.config.Policy.Quorum)
	if h.config.Lobby {
		ok = vacant&h.awaited == 0 && vacant.Len() < len(h.sequencer.tracks) && !h.sequencer.held
	}
	if !ok {
		return
	}
	start := protocol.Start{Seed: h.config.Seed, Vacant: vacant}
	if h.config.Lobby {
		start.Profiles = h.sequencer.seatProfiles(h.admission.members, vacant)
	}
	h.sequencer.begin(start)
	h.clock.begin(h.now)
	h.progressed, h.confirmedAt = h.now, h.now
	for _, m := range h.admission.members {
		m.send(&h.sequencer.start)
	}
	h.snapshots.serve(h.admission.members, &h.verifier.agreed, &h.transfers, h.now)
}

// play moves a match on that has started.
func (h *Host) play(elapsed time.Duration) {
	if !h.clock.stopped() {
		h.governor.update(h.admission.members, h.sequencer.confirmed(), h.now, min(elapsed, protocol.MaxStep))
		h.clock.slowdown, h.pair.slowdown = h.governor.slowdown, h.governor.slowdown
	}
	h.clock.advance(h.now, elapsed, h.sequencer.log.Last(), h.verifier.last())
	h.sequencer.bots.choose(h.admission.members, h.sequencer.present())
	for h.sequencer.confirmNext(h.admission.members, &h.clock, h.verifier.last()) {
		h.progressed, h.confirmedAt = h.now, h.now
		h.clock.resume()
	}
	if h.sequencer.allAway(h.admission.members) || h.sequencer.stopped() {
		h.progressed, h.confirmedAt = h.now, h.now // the first to come back must not be charged with the wait
	}
	h.feed.update(h.sequencer.log)
	h.verify(false)
	if h.desyncs.collected(h.now) {
		h.publishDesyncReport()
	}
	h.snapshots.serve(h.admission.members, &h.verifier.agreed, &h.transfers, h.now)
}

// verify agrees on as many checksums as it can, compares everybody's with them, and records those ticks.
// If final, it waits for nobody.
func (h *Host) verify(final bool) {
	members := h.admission.members
	for disputed := true; disputed; {
		var agreed bool
		agreed, disputed = h.verifier.agree(members, h.sequencer.present(), h.now-h.progressed, final)
		if agreed {
			h.progressed = h.now
		}
		// Before the next vote, so that those who have diverged have no say in it.
		h.verifier.compare(members)
		for _, m := range members {
			if h.verifier.diverged(m) {
				h.handleDesync(m.checked + 1)
			}
		}
	}
	h.recording.extend(h.replayHeader, &h.sequencer.start, h.sequencer.log, &h.verifier.agreed)
}

// A fault that is still there after maxReloads will not go away.
const maxReloads = 3

// handleDesync deals with all whose first wrong checksum is that of tick.
func (h *Host) handleDesync(tick int64) {
	members := h.admission.members
	minority := h.verifier.divergedAt(members, tick)
	agreed := replay.Side{Checksum: h.verifier.agreed.At(tick), Build: h.admission.first.Build}
	h.desyncs.announce(tick, agreed, members, minority, &h.transfers, h.now)
	for _, m := range minority {
		m.unload()
		m.reloads++
		if !h.config.Policy.Recover || m.reloads > maxReloads {
			h.dismiss(m, protocol.Endf(protocol.Desynced, "this machine's state differs from the agreed one at tick %d; give the desync file to lockstep why", tick))
		}
	}
}

// publishDesyncReport writes the file with the states that have come, and hands it to everybody.
func (h *Host) publishDesyncReport() {
	report := h.desyncs.takeReport(&h.transfers)
	if report == nil {
		return
	}
	file, ok := report.file(h.replayHeader(), &h.sequencer.start, h.sequencer.log, &h.verifier.agreed)
	if !ok {
		return // the event has told of the desync all the same
	}
	if h.config.OnDesync != nil {
		h.config.OnDesync(&report.desync, file.data)
	}
	for _, m := range h.admission.members {
		if !h.feed.delays(m) || report.desync.Tick <= h.feed.visible.Tick {
			m.offerDesyncFile(file)
		}
	}
}

func (h *Host) replayHeader() replay.Header {
	t, start := &h.admission.first.Terms, h.sequencer.start
	return replay.Header{
		Game: t.Game, Version: t.Version, Assets: t.Assets, Build: h.admission.first.Build, Checksums: replay.AllChecksums,
		Setup: lockstep.Setup{Seed: start.Seed, Players: t.Players, Level: h.level.data, TickRate: t.TickRate, Vacant: start.Vacant, Profiles: start.Profiles.Unpack()},
	}
}
