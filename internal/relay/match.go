package relay

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"path/filepath"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/relay/spool"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/replay"
)

// match is what the relay keeps of one match in a room: its replay, its files and its lines in the log.
type match struct {
	relay *Relay
	entry store.Entry
	log   *slog.Logger

	replay       *spool.File
	frames, sums scratch
	desyncs      int
	started      bool
}

func newMatch(relay *Relay, terms protocol.Terms) *match {
	m := &match{relay: relay, entry: store.Entry{ID: store.Digest(rand.Text()), Game: terms.Game, Version: terms.Version}}
	m.log, m.replay = relay.log.With("match", m.entry.ID), relay.spool.Create(m.entry)
	m.frames.path = filepath.Join(relay.config.Data, scratchDir, m.entry.ID+".frames")
	m.sums.path = filepath.Join(relay.config.Data, scratchDir, m.entry.ID+".sums")
	return m
}

// hosting lacks what the room decides.
func (m *match) hosting() host.Config {
	limits := m.relay.config.Limits
	return host.Config{
		Seed: mathrand.Uint64(), Timeout: limits.Timeout, MaxLogSize: limits.MatchBytes, MaxStateSize: limits.StateBytes,
		FrameDisk: &m.frames, SumDisk: &m.sums, Record: m.replay, OnDesync: m.onDesync, OnEnd: m.onEnd,
	}
}

func (m *match) observe(status host.Status, queued bool) {
	if status.Started && !m.started {
		m.started = true
		m.relay.metrics.matches.Inc()
		m.log.Info("match started", "game", m.entry.Game, "version", m.entry.Version, "players", status.Taken.Len(), "queued", queued)
	}
}

func (m *match) addPlayer(subject string, slots lockstep.Slots) {
	if subject != "" {
		m.replay.AddPlayer(store.Player{Subject: subject, Slots: slots})
	}
}

// report logs the end. err is the recording's.
func (m *match) report(status host.Status, why string, err error) {
	if err != nil {
		m.log.Error("the replay is cut short", "error", err)
	}
	if status.DiskErr != nil {
		m.log.Error("the disk has failed a match's log; free some space in --data, or mend the disk", "error", status.DiskErr)
	}
	if status.Started {
		m.log.Info("match ended", "ticks", status.Verified, "desyncs", status.Desyncs, "why", why)
	}
}

func (m *match) close() {
	m.replay.Close()
	m.frames.remove()
	m.sums.remove()
}

func (m *match) onEnd(slots lockstep.Slots, end *protocol.End) {
	m.relay.metrics.ends.WithLabelValues(reasonLabel(end.Reason)).Inc()
	if slots != 0 && end.Reason != protocol.Finished && end.Reason != protocol.Left {
		m.log.Info("a player's part ended", "slots", uint64(slots), "why", end.Text)
	}
}

func (m *match) onDesync(d *replay.Desync, file []byte) {
	m.desyncs++
	e := m.entry
	e.ID, e.Desync = fmt.Sprintf("%s-desync%d", e.ID, m.desyncs), true
	m.relay.metrics.desyncs.Inc()
	m.log.Warn("desync", "tick", d.Tick, "file", e.ID)
	m.relay.playing.Go(func() {
		f := m.relay.spool.Create(e)
		_, _ = f.Write(file) // it never fails
		f.Close()
	})
}
