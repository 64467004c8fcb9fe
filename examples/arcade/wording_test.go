package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/webrtc"
	"github.com/lockstep/lockstep/replay"
)

var (
	slots       = lockstep.SlotsOf
	annsFriends = roster{0: profile{name: "Ann"}.encode(), 1: profile{name: "Bo"}.encode(), 2: profile{name: "you"}.encode()}
)

func TestResults(t *testing.T) {
	for want, got := range map[string]string{
		"You win!":                       annsFriends.result(slots(0), 0),
		"Bo wins.":                       annsFriends.result(slots(1), 0),
		"Player 3 wins.":                 annsFriends.result(slots(2), 0),
		"It is a draw.":                  annsFriends.result(slots(0, 1), 0),
		"Bo and Player 3 share the win.": annsFriends.result(slots(1, 2), 0),
		"Blue wins.":                     sharedKeyboard.result(slots(0), overview),
		"":                               pingLabel(0),
		"Ping 1 ms":                      pingLabel(300 * time.Microsecond),
	} {
		if got != want {
			t.Errorf("%q is not %q", got, want)
		}
	}
}

func TestPlayersWithOneNameOrColourAreToldApart(t *testing.T) {
	ann := profile{"Ann", 1}
	for _, c := range []struct{ chosen, shown []profile }{
		{[]profile{ann, {"Bo", 0}}, []profile{ann, {"Bo", 0}}},
		{[]profile{ann, ann, {"ann", 1}}, []profile{ann, {"Ann 2", 2}, {"ann 3", 3}}},
		{[]profile{ann, ann, {"Ann 2", 2}}, []profile{ann, {"Ann 3", 3}, {"Ann 2", 2}}},
		{slices.Repeat([]profile{{"Fourteen chars", 7}}, 2), []profile{{"Fourteen chars", 7}, {"Fourteen cha 2", 0}}},
	} {
		players := roster{}
		for slot, p := range c.chosen {
			players[slot] = p.encode()
		}
		for slot, want := range c.shown {
			if got := players.at(slot); got != want {
				t.Errorf("of %v, player %d is %v, and not %v", c.chosen, slot, got, want)
			}
		}
	}
}

func TestTroubles(t *testing.T) {
	for _, c := range []struct {
		troubles
		playing  lockstep.Slots
		want     string
		deserted bool
	}{
		{troubles{}, slots(0, 1), "", false},
		{troubles{bots: slots(0), away: slots(0)}, slots(0, 1), "", false},
		{troubles{bots: slots(1), away: slots(1)}, slots(0, 1), "Bo is away. A bot plays for them.", false},
		{troubles{bots: slots(1), disconnected: slots(1)}, slots(0, 1), "Bo has lost the connection. A bot plays for them.", true},
		{troubles{bots: slots(1)}, slots(0, 2), "Bo has left. A bot plays for them.", false},
		{troubles{bots: slots(1, 2)}, slots(0), "Bo and Player 3 have left. A bot plays for them.", true},
		{troubles{}, slots(0), "The others have left.", true}, // during a pause, before any bot has come
	} {
		if got, deserted := c.describe(slots(0), c.playing, annsFriends); got != c.want || deserted != c.deserted {
			t.Errorf("%+v gives %q, deserted: %v", c, got, deserted)
		}
	}
}

func TestANetworkThatBlocksADirectMatchIsNotBlamedOnTheCode(t *testing.T) {
	err := fmt.Errorf("%w: %w", netplay.ErrHostLost, webrtc.ErrNoPath)
	if got := whyOut(err, request{code: "7KQ2-M9XD"}, false); !strings.Contains(got, "Through the server") {
		t.Error(got)
	}
}

func TestReplaysAreToldApart(t *testing.T) {
	file := func(game, level, result string, profiles ...[]byte) *replay.File {
		setup := lockstep.Setup{Players: 2, TickRate: 60, Level: []byte(level), Profiles: profiles}
		return &replay.File{Header: replay.Header{Game: game, Setup: setup}, LastTick: 3900, Claim: &replay.Outcome{Result: result, Over: result != ""}}
	}
	for want, f := range map[summary]*replay.File{
		{"Motes: Ann and Bo", "1:05 · Ann won"}:          file("motes", "", "player 0 wins with 9 points", annsFriends[0], annsFriends[1]),
		{"Ledges: Ann and Bo", "1:05 · Ann won"}:         file("ledges", "", "player 1 wins by 2 to 0", annsFriends[0], annsFriends[1]),
		{"Ledges: Blue and Red", "1:05 · A draw"}:        file("ledges", "", "a draw at 0 each"),
		{"Contraptions: Pop", "1:05 · Solved in 1.00 s"}: file("contraptions", `{"base": "pop"}`, "solved in 1.00 s"),
		{"Sand: Chaos", "1:05"}:                          file("sand", "chaos", ""),
	} {
		if got := summarise(f, ""); got != want {
			t.Errorf("%q is not %q", got, want)
		}
	}
}

func TestCodesAreFoundAsPeopleSendThem(t *testing.T) {
	for _, text := range []string{"7KQ2-M9XD", " 7kq2m9xd\n", "7KQ2 M9XD", "“7KQ2–M9XD”", "a well-made room: 7kq2-m9xd!"} {
		if got := findCode(text); got != "7KQ2-M9XD" {
			t.Errorf("%q gives %q", text, got)
		}
	}
	for _, text := range []string{"", "a well-made room", "2027-01-01", strings.Repeat("7KQ2-M9XD ", 500), string(must(os.ReadFile("../contraptions/solutions/roll.txt")))} {
		if got := findCode(text); got != "" {
			t.Errorf("%.30q gives %q", text, got)
		}
	}
}

func TestBadFilesAreExplainedInAPlayersWords(t *testing.T) {
	recorded, solution := string(must(os.ReadFile("../sand/chaos.replay"))), string(must(os.ReadFile("../contraptions/solutions/roll.txt")))
	libraryWords := regexp.MustCompile(`(replay|lockstep|contraptions|state|sand): |--|chunk|tick|layout`)
	for data, want := range map[string]string{
		"":                                  "empty",
		"hello":                             "not a replay",
		recorded[:20]:                       "missing",
		recorded[:40] + "x" + recorded[41:]: "damaged",
		solution[:60]:                       "missing",
		solution + string(must(os.ReadFile("../contraptions/solutions/pop.txt"))): "one at a time",
		strings.Repeat("x", 2<<20): "not a replay",
		`{"seconds": 900}`:         "on line 1, in seconds",
		string(must(must(lockstep.NewSim(motes.Game, lockstep.Setup{})).Marshal())): "another game",
	} {
		a := appOn(newFakeVolume())
		a.open("", []byte(data))
		if said := a.notice.text; a.next != nil || !strings.Contains(said, want) || libraryWords.MatchString(said) {
			t.Errorf("%.30q gives %q", data, said)
		}
	}
	if said := explain(errors.New("replay: pass --force")); libraryWords.MatchString(said) {
		t.Error(said)
	}
}
