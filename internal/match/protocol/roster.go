package protocol

import (
	"crypto/sha256"
	"slices"

	"github.com/lockstep/lockstep"
)

// Roster is all that a lobby is, apart from its level and its match's log. Each replaces the last, and a new host starts from one.
type Roster struct {
	Term, Version int64 // the host was elected in that term
	Promise       int64 // a later term, which each member promises on reading this; 0 for none
	Host          int   // the member whose machine hosts; 0 for a server
	Owner         int   // who may change the settings, start a match and kick
	Members       []Member
	Settings      Settings
	LastID        int
	LastEntry     int

	Match           int // counts from 1; it is 0 before the first
	Running, Ending bool
	Pause           Pause

	// Voters choose the next host. While they are being changed, Former has a say too.
	Voters, Former Electorate
	// Forked is set once a part of the lobby has gone on without a majority.
	Forked bool
}

// Member is one machine in a lobby.
type Member struct {
	ID               int
	Key              Key
	Profile          string
	Address          string // only of the host, and of those who are next in line
	Slots            lockstep.Slots
	Ready, Connected bool
	Entry            int // names its part in the running match; 0 if it has none
}

// Settings is what the owner of a lobby decides.
type Settings struct {
	Players           int
	Level             [sha256.Size]byte
	Policy            Policy
	AutoStart, Locked bool
}

// Electorate is a set of members. Chair, who was the host when it was made, breaks a tie.
type Electorate struct {
	Chair   int
	Members []int
}

// Holds reports whether those who back something are a majority. Any two majorities have a member in common.
func (e *Electorate) Holds(backs func(id int) bool) bool {
	lead := 0
	for _, id := range e.Members {
		weight := 2
		if id == e.Chair {
			weight = 3
		}
		if !backs(id) {
			weight = -weight
		}
		lead += weight
	}
	return lead > 0
}

// Quorum reports whether those who back something are a majority of the voters, and of the former ones too.
func (r *Roster) Quorum(backs func(id int) bool) bool {
	return r.Voters.Holds(backs) && (len(r.Former.Members) == 0 || r.Former.Holds(backs))
}

// Find returns the member with an ID, or nil.
func (r *Roster) Find(id int) *Member {
	if i := slices.IndexFunc(r.Members, func(m Member) bool { return m.ID == id }); i >= 0 {
		return &r.Members[i]
	}
	return nil
}

// IDOf returns the ID of the member with a key, or 0.
func (r *Roster) IDOf(key Key) int {
	if i := slices.IndexFunc(r.Members, func(m Member) bool { return m.Key == key }); i >= 0 {
		return r.Members[i].ID
	}
	return 0
}

func (*Roster) kind() kind { return kindRoster }

func (r *Roster) layout(f *fields) {
	f.large(&r.Term)
	f.large(&r.Version)
	f.large(&r.Promise)
	f.member(&r.Host)
	f.member(&r.Owner)
	list(f, &r.Members, MaxMembers, func(m *Member) { m.layout(f) })
	r.Settings.layout(f)
	f.member(&r.LastID)
	f.serial(&r.LastEntry)
	f.serial(&r.Match)
	f.flag(&r.Running)
	f.flag(&r.Ending)
	r.Pause.layout(f)
	for _, e := range []*Electorate{&r.Voters, &r.Former} {
		f.member(&e.Chair)
		list(f, &e.Members, MaxMembers, f.member)
	}
	f.flag(&r.Forked)
	f.require(!f.reading || r.consistent(), "a roster lacks its host or owner, or has a member twice, or a seat twice or out of range")
}

func (r *Roster) consistent() bool {
	free := AllSlots(r.Settings.Players)
	for i := range r.Members {
		m := &r.Members[i]
		if m.Slots&^free != 0 || m.ID == 0 || m.ID > r.LastID || r.Find(m.ID) != m || r.IDOf(m.Key) != m.ID {
			return false
		}
		free &^= m.Slots
	}
	return r.Find(r.Owner) != nil && (r.Host == 0 || r.Find(r.Host) != nil)
}

func (m *Member) layout(f *fields) {
	f.member(&m.ID)
	f.array(m.Key[:])
	f.text(&m.Profile, MaxProfile)
	f.text(&m.Address, MaxAddress)
	f.slots(&m.Slots)
	f.flag(&m.Ready)
	f.flag(&m.Connected)
	f.serial(&m.Entry)
}

func (s *Settings) layout(f *fields) {
	number(f, &s.Players, lockstep.MaxPlayers)
	f.array(s.Level[:])
	f.flag(&s.AutoStart)
	f.flag(&s.Locked)
	s.Policy.layout(f)
	revision := Revision
	s.Policy.Additions.layout(f, &revision, true)
	f.require(s.Players > 0, "a lobby has no seats")
}
