package protocol

import (
	"reflect"
	"testing"

	"github.com/lockstep/lockstep"
)

var (
	fullPolicy   = Policy{Additions: Additions{Pausing: PlayersPause, Bots: true, HostMigration: true}}
	sampleRoster = Roster{
		Term: 300, Version: 2, Host: 1, Owner: 1, LastID: 4, LastEntry: 5, Match: 6, Running: true, Pause: Pause{true, 7, 1},
		Members:  []Member{{ID: 1, Key: Key{9}, Profile: "p", Address: "a", Slots: 2, Connected: true, Entry: 5}},
		Settings: Settings{Players: 2, Locked: true, Policy: fullPolicy}, Voters: Electorate{1, []int{1, 3}}, Forked: true,
	}
	settingsHex = "02" + zeros(32) + "00 01" + zeros(5) + "01 000000 020101"
	rosterHex   = "ac02 02 00 01 01" + "01 01 09" + zeros(31) + "0170 0161 02 00 01 05" + settingsHex + "04 05 06 01 00" + "01 07 01" + "01 02 01 03" + "00 00" + "01"
)

// The bytes are worked out from docs/lobby-protocol.md.
var pinnedOfLobby = []pin{
	{&Hello{Protocol: 1, Revision: 1, Terms: Terms{TickRate: 60, Players: 2}, Wishes: fullPolicy, Held: Held{300, 2, 3}, Knock: Knock{Key{9}, "p", "a", true, false}},
		"014c534e5001" + zeros(10) + "3c02" + zeros(32+8+8+4+16+2+2+5) + "01 000000 020101" + "ac02 02 03" + zeros(7) + "09" + zeros(31) + "0170 0161 01 00"},
	{&Welcome{Slots: 1, Revision: 1, Policy: fullPolicy}, "03" + zeros(16) + "01" + zeros(5+2) + "01 000000 020101"},
	{&Start{1, 2, PackProfiles([]string{"ab", ""})}, "04 01" + zeros(7) + "02" + "04 026162 00"},
	{&Presence{Bots: 2, Deputy: 1}, "90" + zeros(6) + "02 01"},
	{&Pause{true, 300, 2}, "94 01 ac02 02"},
	{&BotInput{3, []byte{8, 9}}, "95 03 0809"},
	{&Refusal{End{Refused, "no"}}, "96 06 026e6f"},
	{&Challenge{Key{1}, [16]byte{2}}, "c0 01" + zeros(31) + "02" + zeros(15)},
	{&Proof{[64]byte{1}, 300}, "c1 01" + zeros(63) + "ac02"},
	{&Enter{2, 300, 3, 4, 5, "r"}, "c2 02 ac02 03 04" + zeros(7) + "05 0172"},
	{&sampleRoster, "c3" + rosterHex},
	{&Command{Serial: 1, Op: OpSay, Member: 2, Number: 4, Slots: 5, Data: "hi"}, "c4 01 03 02 04 05 026869"},
	{&Command{Serial: 1, Op: OpChange, Settings: sampleRoster.Settings}, "c4 01 05 00 00 00 00" + settingsHex},
	{&Chat{1, 2, 3, true, "hi"}, "c5 01 02 03 01 026869"},
	{&Lane{200, true, 3}, "c6 c801 01 03"},
	{&LevelWanted{[32]byte{1}, 300}, "c7 01" + zeros(31) + "ac02"},
	{&LevelPart{LevelWanted{[32]byte{1}, 1}, 3, []byte{8, 9}}, "c8 01" + zeros(31) + "01 03 0809"},
	{&Goodbye{End{HostClosed, "x"}, true, 3}, "c9 02 0178 01 03"},
	{&Denial{End{Refused, "no"}}, "ca 06 026e6f"},
	{&Referral{"a"}, "cf 0161"},
	{&Canvass{300}, "cb ac02"},
	{&Vote{1, true, sampleRoster, 2, 3, Held{4, 5, 6}, Start{7, 0, "\x00"}}, "cc 01 01" + rosterHex + "02 03" + "04 05 06" + zeros(7) + "07" + zeros(7) + "00 0100"},
	{&Fetch{Held{4, 5, 6}}, "cd 04 05 06" + zeros(7)},
	{&Tail{Sums(nil).Append(5), []byte{0}}, "ce 08 05" + zeros(7) + "00"},
}

func TestAnyTwoMajoritiesShareAMember(t *testing.T) {
	for size := 1; size <= 6; size++ {
		e, majorities := Electorate{Chair: 1}, []int(nil)
		for id := range size {
			e.Members = append(e.Members, id+1)
		}
		for set := range 1 << size {
			holds := e.Holds(func(id int) bool { return set>>(id-1)&1 != 0 })
			if holds == e.Holds(func(id int) bool { return set>>(id-1)&1 == 0 }) {
				t.Errorf("of %d, %b and the rest are both a majority, or neither is", size, set)
			}
			if holds {
				majorities = append(majorities, set)
			}
		}
		for _, a := range majorities {
			for _, b := range majorities {
				if a&b == 0 {
					t.Errorf("of %d, %b and %b are both majorities", size, a, b)
				}
			}
		}
	}
}

func TestARosterThatContradictsItselfIsRefused(t *testing.T) {
	for name, other := range map[string]Member{
		"a seat twice": {ID: 2, Slots: 2}, "a seat too many": {ID: 2, Slots: 4}, "an ID twice": {ID: 1}, "a key twice": {ID: 2, Key: Key{9}}, "a future ID": {ID: 5},
	} {
		r := sampleRoster
		r.Members = []Member{r.Members[0], other}
		if m, err := new(Codec).Decode(new(Codec).Encode(&r)); err == nil {
			t.Errorf("with %s it reads as %+v", name, m)
		}
	}
}

func TestAJoinersFirstInputIsItsProfileOnlyInALobbysMatch(t *testing.T) {
	row := Row{Frame: lockstep.Frame[[]byte]{Inputs: [][]byte{{1}, []byte("bo")}, Joined: 2}}
	want := lockstep.Frame[[]byte]{Inputs: [][]byte{{1}, nil}, Joined: 2, Profiles: [][]byte{nil, []byte("bo")}}
	if got := (&Start{Profiles: PackProfiles([]string{"", ""})}).Played(&row); !reflect.DeepEqual(got, want) {
		t.Errorf("in a lobby it is %+v", got)
	}
	if got := new(Start).Played(&row); string(got.Inputs[1]) != "bo" || got.Profiles != nil {
		t.Errorf("in a single match it is %+v", got)
	}
}

func FuzzBeat(f *testing.F) {
	f.Add(unhex("00 ac02 02 03"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if beat, err := ParseBeat(data); err == nil {
			if again, err := ParseBeat(beat.Append(nil)); err != nil || again != beat {
				t.Fatalf("%+v comes back as %+v, %v", beat, again, err)
			}
		}
	})
}
