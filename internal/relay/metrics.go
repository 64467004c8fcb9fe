package relay

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// metrics has no label that a player can choose, so their number is fixed.
type metrics struct {
	registry *prometheus.Registry

	connections, refusals, ends         *prometheus.CounterVec
	matches, redirects, desyncs, panics prometheus.Counter
	calls                               prometheus.Counter
	update, ticketWait                  prometheus.Histogram
}

func newMetrics(r *Relay) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("lockstep_relay_", registry))
	gauge := func(name, help string, read func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	total := func(name, help string, read func() int64) {
		with.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	counters := func(name, help, label string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	histogram := func(name, help string, least float64) prometheus.Histogram {
		return with.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(least, 4, 9)})
	}

	gauge("connections", "Open connections of players.", func() int64 { return int64(r.connections.Held()) })
	gauge("rooms", "Open rooms, started or not.", func() int64 { return int64(r.roomQuota.Held()) })
	gauge("tickets", "Players who wait in a queue at this relay.", func() int64 { return int64(r.tickets.Held()) })
	gauge("direct_hosts", "Players who are listed to host direct matches.", r.listed.Load)
	gauge("turn_allocations", "TURN allocations.", func() int64 { return r.turn.Stats().Allocations })
	total("turn_bytes_total", "Bytes that TURN has carried.", func() int64 { return r.turn.Stats().Carried })
	total("turn_dropped_bytes_total", "Bytes that TURN has dropped, for their rate or their address.", func() int64 { return r.turn.Stats().Dropped })
	gauge("draining", "1 once the relay starts no more matches.", func() int64 { return oneIf(r.accepting.Err() != nil) })
	gauge("nats_connected", "1 while NATS is connected.", func() int64 { return oneIf(r.store.Online()) })
	gauge("spool_files", "Replays on disk that NATS does not have yet.", func() int64 { return r.spool.Stats().Waiting })
	gauge("spool_bytes", "The size of those.", func() int64 { return r.spool.Stats().WaitingBytes })
	total("files_stored_total", "Replays and desync files that NATS has taken.", func() int64 { return r.spool.Stats().Stored })
	total("files_lost_total", "Replays whose end the disk refused.", func() int64 { return r.spool.Stats().Lost })
	return &metrics{
		registry:    registry,
		connections: counters("accepted_total", "Connections that finished their transport's handshake.", "transport"),
		refusals:    counters("refusals_total", "Connections that were turned away before a room.", "cause"),
		ends:        counters("player_ends_total", "Players whose part in a room ended, or whom it refused.", "reason"),
		matches:     counter("matches_total", "Matches that started."),
		redirects:   counter("redirects_total", "Players who were sent to a room."),
		calls:       counter("calls_total", "Guests who were introduced to the host of a direct match."),
		desyncs:     counter("desyncs_total", "Desync files that were made."),
		panics:      counter("panics_total", "Matches that a fault in the relay ended."),
		update:      histogram("update_seconds", "The time that a match takes to handle what has arrived.", 1e-6),
		ticketWait:  histogram("ticket_wait_seconds", "The time from queueing to being matched.", 0.01),
	}
}

func oneIf(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}

func reasonLabel(reason protocol.Reason) string {
	labels := [...]string{
		protocol.Finished: "finished", protocol.Left: "left", protocol.HostClosed: "closed", protocol.TimedOut: "timed-out",
		protocol.Desynced: "desynced", protocol.Violation: "violation", protocol.Refused: "refused", protocol.Full: "full",
		protocol.UnknownToken: "refused",
	}
	if reason == protocol.Kicked {
		reason = protocol.Refused
	}
	if int(reason) < len(labels) {
		return labels[reason]
	}
	return "mismatch"
}
