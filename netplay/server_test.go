package netplay_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

// onServer returns a match whose host has no game, and no machines yet.
func onServer(t testing.TB, config netplay.Config, hosting host.Config) *match {
	hosting.Policy = protocol.Policy{Quorum: config.Policy.Quorum, Ticks: config.Policy.Ticks}
	hosting.Policy.Bots = config.Policy.Bots
	if config.Policy.Mode == netplay.Rollback {
		hosting.Policy.Rollback = 12
	}
	return &match{t: t, network: memnet.New(1), random: rand.New(rand.NewPCG(1, 1)), config: config, server: host.New(hosting)}
}

func TestAHostWithNoGameRecordsAReplayThatVerifies(t *testing.T) {
	config := withPolicy(2, netplay.Policy{Ticks: 300})
	config.Setup.Level = bytes.Repeat([]byte("level"), 10_000)
	var record bytes.Buffer
	m := onServer(t, config, host.Config{Seed: 9, Room: "a\x1b[2Jb", Record: &record})
	a, b := m.join(plainLedger, near), m.join(plainLedger, far)
	m.finish(plainLedger, a, b)
	m.run(time.Second)
	if _, err := m.server.Close("over"); err != nil || !m.server.Status().Done {
		t.Fatal(err, m.server.Status())
	}
	if v := verified(t, plainLedger, record.Bytes()); v.Tick != 300 || v.Checksum != a.Sim().Checksum() || a.Sim().Setup().Seed != 9 {
		t.Errorf("the server's replay ends at tick %d with %x", v.Tick, v.Checksum)
	}
	if room := eventsOf[netplay.Admitted](a)[0].Room; room != "a\uFFFD[2Jb" {
		t.Errorf("the room is %q", room)
	}
}

func TestADonorThatFailsIsReplaced(t *testing.T) {
	for _, fault := range []string{"leaves midway", "sends another state", "goes quiet"} {
		t.Run(fault, func(t *testing.T) {
			config := withPolicy(3, netplay.Policy{Quorum: 2, Ticks: 1500})
			config.Setup.Level = make([]byte, 100_000)
			m := onServer(t, config, host.Config{})
			donor, pieces := -1, 0
			var forged []byte
			for i := range 2 {
				m.join(plainLedger, near, altering(func(p *protocol.Piece) bool {
					if p.Content != protocol.Snapshot || donor >= 0 && donor != i {
						return true
					}
					if donor, pieces = i, pieces+1; forged == nil {
						forged = forgedSnapshot(m.machines[i])
					}
					if fault == "sends another state" {
						copy(p.Data, forged[p.Offset:])
					}
					return fault == "sends another state" || pieces == 1
				}))
			}
			m.untilTick(300)
			late := m.join(plainLedger, far)
			m.until("a donor", func() bool { return donor >= 0 })
			if fault == "leaves midway" {
				_ = m.machines[donor].Close()
			}
			if m.finish(plainLedger, m.machines[1-donor], late); startedAt(late) == 0 || len(eventsOf[netplay.Desync](late)) > 0 {
				t.Errorf("the newcomer saw %v", late.events)
			}
		})
	}
}

func TestADonorOutlastsNewcomersWhoGiveUp(t *testing.T) {
	config := withPolicy(1, netplay.Policy{Ticks: 400})
	config.Setup.Level = make([]byte, 300_000)
	m := onServer(t, config, host.Config{})
	donor := m.join(plainLedger, far)
	m.until("a match worth a snapshot", func() bool { return donor.Stats().Verified > 150 })
	for range 8 {
		impatient := m.join(plainLedger, memnet.Conditions{}, with(spectating))
		m.run(3 * frame)
		_ = impatient.Close()
		m.run(2 * frame)
	}
	patient := m.join(plainLedger, near, with(spectating))
	if m.finish(plainLedger, donor, patient); startedAt(patient) == 0 {
		t.Error("the last newcomer got no snapshot")
	}
}

// forgedSnapshot is a well-formed save of the tick that a donor has been asked for, with another state in it.
func forgedSnapshot(donor *machine) []byte {
	sim := must(lockstep.NewSim(plainLedger, donor.Sim().Setup()))
	for sim.Tick() < donor.Stats().Verified {
		_ = sim.Step()
	}
	return must(sim.Marshal())
}

func TestAMatchEndsAtTheHostsLimitOfMemory(t *testing.T) {
	m := onServer(t, withPolicy(1, netplay.Policy{}), host.Config{MaxLogSize: 4000})
	p := m.join(plainLedger, near)
	m.untilEnd()
	failsWith(t, p.err, netplay.ErrClosed, "limit of length")
	verified(t, plainLedger, p.record.Bytes())
}
