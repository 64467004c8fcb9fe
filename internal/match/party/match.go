package party

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	// startInterval bounds how many replays a lobby can have a relay store.
	startInterval = 2 * time.Second
	// ownerFirst is how long the others wait for the owner to enter a match, so that its build is the one that they must match.
	ownerFirst = 3 * time.Second
	// loadingTime is how long a match waits for those who are still fetching its level. They join it late.
	loadingTime = 30 * time.Second
	// endingTime is how long a match that has confirmed its last tick waits for those who have not run it.
	endingTime = 10 * time.Second
)

// match is the one that a lobby is running.
type match struct {
	host *host.Host // nil until somebody is seated
	// inherited is what a new host goes on from, until there is a host.
	inherited *host.Inheritance
	began     time.Duration
	overAt    time.Duration // 0 until its last tick
}

// seating gives each entry a token of its own, and the same under any host.
func seating(line *protocol.Member) host.Seating {
	s := host.Seating{Slots: line.Slots, Profile: line.Profile}
	binary.LittleEndian.PutUint64(s.Token[:], uint64(line.Entry))
	return s
}

// unready says why no match can start yet, or returns nil. The member who asks for it need not be ready.
func (s *Server) unready(asker int) error {
	if s.now < s.startAfter {
		return fmt.Errorf("the last match began less than %v ago; wait a moment", startInterval)
	}
	if s.levelLost() {
		return errLevelLost
	}
	r, seated := &s.roster, 0
	for _, m := range r.Members {
		if m.Slots == 0 || !m.Connected {
			continue
		}
		if !m.Ready && m.ID != asker {
			return errors.New("somebody is not ready; wait for them, or kick them")
		}
		seated += m.Slots.Len()
	}
	if need := min(cmp.Or(r.Settings.Policy.Quorum, r.Settings.Players), r.Settings.Players); seated < need {
		return fmt.Errorf("%d seats are taken and the match needs %d; wait for more players, or lower the Policy's Quorum", seated, need)
	}
	return nil
}

// startFor starts the match after one, unless that has been done.
func (s *Server) startFor(before int) error {
	if s.roster.Match != before {
		return nil
	}
	if s.roster.Running {
		return errRunning
	}
	err := s.unready(s.roster.Owner)
	if err == nil {
		s.start()
	}
	return err
}

func (s *Server) start() {
	r := &s.roster
	r.Match, r.Running, s.match = r.Match+1, true, match{began: s.now}
	s.startAfter = s.now + startInterval
	for i := range r.Members {
		if r.Members[i].Connected {
			s.enterMatch(&r.Members[i])
		}
	}
}

func (s *Server) enterMatch(line *protocol.Member) {
	s.roster.LastEntry++
	line.Entry, line.Ready, s.changed = s.roster.LastEntry, false, true
}

func (s *Server) leaveMatch(line *protocol.Member, end *protocol.End) {
	if line.Entry != 0 && s.match.host != nil {
		s.match.host.Remove(seating(line).Token, end)
	}
	line.Entry, s.changed = 0, true
}

func (s *Server) runMatch(now time.Time) (next time.Duration) {
	r := &s.roster
	if !r.Running && r.Settings.AutoStart && !s.lease.lapsed && s.unready(0) == nil {
		s.start()
	}
	steering, playing := host.Steering{Hold: s.lease.lapsed}, false
	for i := range r.Members {
		line := &r.Members[i]
		if r.Running && !r.Ending && s.match.overAt == 0 && line.Entry == 0 && line.Ready && line.Connected {
			s.enterMatch(line)
		}
		s.seat(s.members[line.ID], line)
		if line.Entry != 0 && line.Connected && s.now-s.match.began < loadingTime {
			steering.Awaited |= line.Slots
		}
		if line.ID == r.Owner {
			steering.Owner = seating(line).Token
			steering.Owner[len(steering.Owner)-1] = byte(1 - min(1, line.Entry)) // nobody's, while the owner is out of the match
		}
		playing = playing || line.Entry != 0 && line.Slots != 0 && (line.Connected || s.match.host != nil)
	}
	if !r.Running {
		return beatInterval
	}
	var status host.Status
	next = beatInterval
	if h := s.match.host; h != nil {
		h.Steer(steering)
		if r.Ending {
			h.Finish()
		}
		next, status = h.Update(now), h.Status()
		if status.Pause != r.Pause {
			r.Pause, s.changed = status.Pause, true
		}
	}
	if why := s.whyOver(status, playing); why != "" {
		s.endMatch(why)
	}
	return next
}

// whyOver returns "" while the match goes on.
func (s *Server) whyOver(status host.Status, playing bool) string {
	if status.Over && s.match.overAt == 0 {
		s.match.overAt = s.now
	}
	switch started := status.Started || s.match.inherited != nil; {
	case status.DiskErr != nil:
		return "the host's disk has failed or is full, so the match cannot go on"
	case s.lease.lapsed:
	case status.Over && (!playing || status.Done):
		return "the match is over"
	case !playing || status.Done && started:
		return "every player has left the match"
	case s.match.overAt != 0 && s.now-s.match.overAt > endingTime, s.roster.Ending && !started:
		return "the match is over"
	case !status.Started && (s.levelLost() || s.now-s.match.began > 2*loadingTime):
		return "nobody could load the match; choose the level again"
	}
	return ""
}

// seat hands a member's lane to the match, as soon as both are ready for that.
func (s *Server) seat(m *member, line *protocol.Member) {
	if m.lane == nil || m.seated {
		return
	}
	var end *protocol.End
	if m.laneHello == nil {
		m.laneHello, end = host.ReadHello(m.lane)
	}
	hello, settings, place := m.laneHello, &s.roster.Settings, seating(line)
	switch {
	case line.Entry == 0 || line.Entry != m.laneEntry:
		end = protocol.Endf(protocol.HostClosed, "the match is over, or has gone on without this machine")
	case hello == nil || !s.level.complete:
	case hello.Terms.Players != settings.Players || hello.Terms.Level != settings.Level:
		end = protocol.Endf(protocol.OtherSetup, "this player is set up for another match than the lobby's")
	case s.otherGame(hello) != nil:
		end = s.otherGame(hello)
	case s.match.host == nil && !s.mayOpen(line, hello):
	default:
		s.openMatch(hello)
		if m.seated = s.match.host.CanSeat(place); m.seated {
			s.match.host.Seat(m.lane, hello, place)
		}
		if m.seated && s.config.OnSeat != nil && m.seatedEntry != line.Entry {
			m.seatedEntry = line.Entry
			s.config.OnSeat(m.pass, line.Slots)
		}
	}
	if end != nil {
		host.Refuse(m.lane, end)
		m.lane, m.laneHello = nil, nil
	}
}

// mayOpen reports whether a member's build may be the one that the others must match.
func (s *Server) mayOpen(line *protocol.Member, hello *protocol.Hello) bool {
	owner := s.roster.Find(s.roster.Owner)
	wasIn := hello.Token != protocol.Token{}
	return wasIn || line == owner || owner.Entry == 0 || s.now-s.match.began > ownerFirst
}

func (s *Server) openMatch(first *protocol.Hello) {
	if s.match.host != nil {
		return
	}
	config := s.config.BeginMatch(s.roster.Match)
	config.Policy, config.Room, config.Timeout = s.roster.Settings.Policy, s.config.Room, s.config.Timeout
	config.Lobby, config.Level, config.MaxSpectators = true, s.level.data, protocol.MaxMembers
	from := s.match.inherited
	if from == nil {
		s.match.host = host.New(config)
		return
	}
	for i := range s.roster.Members {
		switch line := &s.roster.Members[i]; {
		case line.Entry == 0:
		case line.Connected:
			from.Present = append(from.Present, seating(line))
		default:
			from.Absent = append(from.Absent, seating(line))
		}
	}
	terms := *first
	s.match.host, s.match.inherited = host.Resume(config, &terms, from), nil
}

func (s *Server) endMatch(why string) {
	r := &s.roster
	if h := s.match.host; h != nil {
		_, err := h.Close(why)
		if s.config.EndMatch != nil {
			s.config.EndMatch(h.Status(), why, err)
		}
	}
	for i := range r.Members {
		r.Members[i].Entry = 0
	}
	r.Running, r.Ending, r.Pause, s.match, s.changed = false, false, protocol.Pause{}, match{}, true
}
