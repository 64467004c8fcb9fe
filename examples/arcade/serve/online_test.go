package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

type motesLobby = netplay.Lobby[motes.World, motes.Input]

var motesLevel = fmt.Sprintf(`{"seconds": %d}`, matchSeconds)

// hear waits for an announcement with some words, also one that the next has already replaced, and forgets those before it.
func (t tab) hear(words string) (said string) {
	t.Helper()
	take := fmt.Sprintf(`said.splice(0, said.findIndex(line => line.includes(%q)) + 1).pop() ?? ""`, words)
	for deadline := time.Now().Add(time.Minute); said == ""; time.Sleep(50 * time.Millisecond) {
		if said = evaluate[string](t, take); time.Now().After(deadline) {
			t.Fatalf("the page said %q, and never %q", evaluate[[]string](t, "said"), words)
		}
	}
	t.photograph(words)
	return said
}

const listen = `window.observer ??= new MutationObserver(changes => said.push(...changes.map(c => c.addedNodes[0].textContent)));
observer.observe(document.getElementById("status"), {childList: true});
window.said = []`

// goOnline goes from any screen to a game's entrance.
func (t tab) goOnline(menuKey string) {
	evaluate[[]string](t, listen)
	t.toMenu()
	t.press(menuKey)
	t.press("KeyO")
	t.hear("Play online")
}

// write types a line in the field that a key opens.
func (t tab) write(key, line string) {
	t.press(key)
	for _, r := range line {
		for _, kind := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
			_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: string(r)})
			t.must(err)
		}
	}
	t.press("Enter")
}

// finish waits for the end of a match, and compares the two machines.
func finish[S, I any](t tab, f *friend[S, I]) {
	t.Helper()
	if ended := next[netplay.MatchEnded](f); !errors.Is(ended.Err, netplay.ErrFinished) {
		t.Fatal(ended.Err)
	}
	var checksum uint64
	f.do(func() error { checksum = f.Session().Sim().Checksum(); return nil })
	if said := t.hear("checksum"); !strings.Contains(said, fmt.Sprintf("%016x", checksum)) {
		t.Errorf("the browser says %q, and the native player has %016x", said, checksum)
	}
}

func playFromTheQueue[S, I any](t tab, address, menuKey string, game lockstep.Game[S, I], level string, pushing func(I) bool) {
	f := newFriend(t, level, "\x03Bo", func(c netplay.LobbyConfig) (*netplay.Lobby[S, I], error) {
		c.Ready = true
		return relay.QueueLobby(game, c, address, "")
	})
	t.goOnline(menuKey)
	t.press("KeyF")
	t.key(input.DispatchKeyEventTypeKeyDown, "ArrowRight")
	t.hear("Match 1 has begun")
	finish(t, f)
	t.key(input.DispatchKeyEventTypeKeyUp, "ArrowRight")

	// The keys must have reached the other machine, or this would prove little.
	browser, pushes := 0, 0
	f.do(func() error {
		if f.Self().Slots.Has(0) {
			browser = 1
		}
		return nil
	})
	player := f.player(game, 1)
	for player.Step() == nil {
		if pushing(player.Frame().Inputs[browser]) {
			pushes++
		}
	}
	if pushes == 0 || player.Sim().Tick() != matchSeconds*60 {
		t.Errorf("the browser's player pushed on %d of %d ticks", pushes, player.Sim().Tick())
	}
}

func spendAnEvening(t tab, address string) {
	t.allowClipboard()
	t.goOnline("Digit3")
	t.write("KeyN", "Ann of Rope") // whose letters are shortcuts too
	t.click(point{330 + 18 + 42*2, 166})
	t.press("KeyO")
	t.hear("Ann of Rope is in the room")
	t.press("KeyC")
	t.hear("is copied")
	code := t.clipboard()
	join := func(profile string) *friend[motes.World, motes.Input] {
		return newFriend(t, motesLevel, profile, func(c netplay.LobbyConfig) (*motesLobby, error) { return relay.JoinLobby(motes.Game, c, address, code) })
	}

	pest := join("\xffno such colour")
	t.hear("Player 2 is in the room")
	bo := join("\x05<b>\u202eBo\n\xff" + strings.Repeat("W", 500))
	const name = "<b>BoWWWWWWWWW"
	t.hear(name + " is in the room")
	pest.do(func() error { return pest.Send([]byte("a\r\n\x00" + strings.Repeat("W", 1000))) })
	if said := t.hear("Player 2: a"); said != "Player 2: a"+strings.Repeat("W", 119) {
		t.Errorf("the page says %q", said)
	}
	t.clickOn("Kick")
	if ended := next[netplay.Ended](pest); !errors.Is(ended.Err, netplay.ErrKicked) {
		t.Fatal(ended.Err)
	}
	t.hear("Player 2 has left")
	next[netplay.Message](bo)
	chat := func(line string) {
		t.write("Enter", line)
		if heard := next[netplay.Message](bo); string(heard.Data) != line {
			t.Errorf("the native player heard %q", heard.Data)
		}
		t.hear("Ann of Rope: " + line)
	}
	chat("ready or not")

	t.press("KeyR")
	bo.do(func() error { return bo.SetReady(true) })
	next[netplay.Started](bo)
	bo.do(func() error { bo.Session().SetPaused(true); return nil })
	t.hear("Paused by " + name)
	chat("press p to go on")
	t.press("KeyP")
	next[netplay.Unpaused](bo)
	finish(t, bo)

	bo.do(func() error { return bo.SetReady(true) })
	t.press("KeyR")
	t.hear("Match 2 has begun")
	t.press("KeyP")
	t.hear("Paused by Ann of Rope")
	next[netplay.Paused](bo)
	bo.do(func() error { t.see(name + " has lost the connection"); return nil }) // Bo is frozen meanwhile
	t.seeNo("Ping 0")
	bo.do(bo.Close)
	t.see("left.")
	t.press("KeyP")
	t.hear("A bot plays for " + name)

	first, second := bo.player(motes.Game, 1).Sim().Setup(), bo.player(motes.Game, 2).Sim().Setup()
	if first.Seed == second.Seed || string(second.Profile(0)) != "\x02Ann of Rope" {
		t.Errorf("the matches had the seeds %d and %d, and the browser's profile %q", first.Seed, second.Seed, second.Profile(0))
	}
}

func joinByPasting(t tab, address string) {
	t.allowClipboard()
	t.goOnline("Digit3")
	t.write("KeyJ", "7kq2m9xd")
	t.hear("That room could not be joined")

	f := newFriend(t, motesLevel, "\x01Cy", func(c netplay.LobbyConfig) (*motesLobby, error) { return relay.CreateLobby(motes.Game, c, address) })
	var code string
	f.until("its code", func() bool { code = f.Room(); return code != "" })
	t.paste("nothing of use")
	t.hear("no room's code in what you pasted")
	t.paste("come and play in " + code + "!")
	t.hear("The code is " + code)
	t.press("Enter")
	t.hear("is in the room")
	f.until("the browser", func() bool { return len(f.Members()) == 2 })
	f.do(func() error { return f.Kick(f.Members()[1].ID) })
	t.hear("The room's owner has removed you")
}
