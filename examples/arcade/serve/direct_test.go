package main

import (
	"errors"
	"time"

	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/webrtc"
)

// directFriend asks findHost for the code to call, and hosts if that is "". It returns its own code.
func directFriend(t tab, at relay.DirectConfig, profile string, findHost func(*netplay.LobbyConfig, *relay.Answerer) string) (*friend[motes.World, motes.Input], string) {
	answerer, err := relay.NewAnswerer(at)
	t.must(err)
	f := newFriend(t, motesLevel, profile, func(c netplay.LobbyConfig) (*motesLobby, error) {
		c.Setup.Players, c.Policy.HostMigration, c.Address = 4, true, answerer.Code()
		host := findHost(&c, answerer)
		c.Dial = func(code string) (transport.Dialer, error) {
			caller, err := relay.NewCaller(at, code)
			return webrtc.NewDialer(caller), err
		}
		if host == "" {
			return netplay.HostLobby(motes.Game, c, webrtc.Listen(answerer))
		}
		dialer, err := c.Dial(host)
		t.must(err)
		return netplay.JoinLobby(motes.Game, c, dialer, webrtc.Listen(answerer))
	})
	f.until("its code listed", func() bool { listed, _ := answerer.Listed(); return listed })
	return f, answerer.Code()
}

func knownHost(code string) func(*netplay.LobbyConfig, *relay.Answerer) string {
	return func(*netplay.LobbyConfig, *relay.Answerer) string { return code }
}

func outliveTheHost(t tab, at relay.DirectConfig) {
	host, code := directFriend(t, at, "\x01Cy", knownHost(""))
	t.allowClipboard()
	t.goOnline("Digit3")
	t.press("KeyD")
	t.hear("each other's IP addresses")
	t.paste(code)
	t.hear("The code is")
	t.press("Enter")
	t.hear("Cy is in the room")
	t.press("KeyC")
	t.hear(code + " is copied") // which a guest knows only from a path that is up
	bo, _ := directFriend(t, at, "\x03Bo", knownHost(code))
	t.hear("Bo is in the room")
	t.press("KeyR")
	host.do(func() error { return host.SetReady(true) })
	bo.do(func() error { return bo.SetReady(true) })
	t.hear("Match 1 has begun")
	host.until("a second of play", func() bool { return host.Session() != nil && host.Session().Stats().Confirmed > 60 })
	host.do(host.Close)
	t.hear("is the host now")
	finish(t, bo)
	t.press("KeyC")
	if said := t.hear("is copied"); said == "The code "+code+" is copied." {
		t.Error("the room still shows the code of the host who left")
	}
}

func queueDirectly(t tab, at relay.DirectConfig) {
	t.goOnline("Digit3")
	t.press("KeyD")
	t.press("KeyF")
	f, _ := directFriend(t, at, "\x01Cy", func(c *netplay.LobbyConfig, own *relay.Answerer) string {
		c.Setup.Players, c.Ready = 2, true
		ticket, err := relay.QueueDirect(motes.Game, c.Config, own, "")
		var group *relay.Group
		for ; group == nil; time.Sleep(20 * time.Millisecond) {
			t.must(errors.Join(err, t.ctx.Err()))
			group, err = ticket.Poll(time.Now())
		}
		if group.Hosts {
			return ""
		}
		return group.Code
	})
	t.hear("Match 1 has begun")
	f.until("some play", func() bool { return f.Session() != nil && f.Session().Stats().Confirmed > 10 })
	f.do(f.Close)
	t.hear("A bot plays for Cy")
}
