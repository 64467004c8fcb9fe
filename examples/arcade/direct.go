package main

import (
	"context"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/webrtc"
)

// direct is a lobby that a player hosts, over WebRTC. Every player listens under a code of their own, so that any can take over.
type direct[S, I any] struct {
	request
	game    lockstep.Game[S, I]
	config  netplay.LobbyConfig
	address string

	answerer *relay.Answerer
	listener *webrtc.Listener
	ticket   *relay.DirectTicket
	dialers  map[string]*webrtc.Dialer // by the code that each calls

	cancel context.CancelFunc
	opened chan struct{} // until it is closed, the rest belongs to the goroutine that opens the lobby
	lobby  *netplay.Lobby[S, I]
	err    error
}

// Open leaves the work to a goroutine. A hidden tab gets no frames, and the queue may tell it to host meanwhile.
func (d *direct[S, I]) Open() (*netplay.Lobby[S, I], error) {
	if d.opened == nil {
		ctx, cancel := context.WithCancel(context.Background())
		d.cancel, d.opened = cancel, make(chan struct{})
		go d.keepTrying(ctx)
	}
	select {
	case <-d.opened:
		return d.lobby, d.err
	default:
		return nil, nil
	}
}

func (d *direct[S, I]) keepTrying(ctx context.Context) {
	defer close(d.opened)
	for {
		d.lobby, d.err = d.try(time.Now())
		if d.lobby != nil || d.err != nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// try returns nil and no error while it has to wait.
func (d *direct[S, I]) try(now time.Time) (*netplay.Lobby[S, I], error) {
	if d.answerer == nil {
		if err := d.listen(); err != nil {
			return nil, err
		}
	}
	if listed, err := d.answerer.Listed(); !listed {
		return nil, err
	}
	group := &relay.Group{Hosts: d.code == "", Code: d.code}
	if d.queue {
		var err error
		if group, err = d.ticket.Poll(now); group == nil {
			return nil, err
		}
	}
	if group.Hosts {
		return netplay.HostLobby(d.game, d.config, d.listener)
	}
	dialer, err := d.dial(group.Code)
	if err != nil {
		return nil, err
	}
	return netplay.JoinLobby(d.game, d.config, dialer, d.listener)
}

func (d *direct[S, I]) listen() (err error) {
	if d.answerer, err = relay.NewAnswerer(relay.DirectConfig{Address: d.address}); err != nil {
		return err
	}
	d.listener, d.dialers = webrtc.Listen(d.answerer), map[string]*webrtc.Dialer{}
	d.config.Policy.HostMigration, d.config.Address, d.config.Dial = true, d.answerer.Code(), d.dial
	if d.queue {
		d.ticket, err = relay.QueueDirect(d.game, d.config.Config, d.answerer, "")
	}
	return err
}

// dial is safe with a stranger's text, which can only name a code at our own relay.
func (d *direct[S, I]) dial(code string) (transport.Dialer, error) {
	caller, err := relay.NewCaller(relay.DirectConfig{Address: d.address}, code)
	if err != nil {
		return nil, err
	}
	if d.dialers[code] == nil {
		d.dialers[code] = webrtc.NewDialer(caller)
	}
	return d.dialers[code], nil
}

func (d *direct[S, I]) Describe(lobby *netplay.Lobby[S, I]) (code, path string) {
	if lobby.Self().Host {
		if slices.Contains(d.listener.Paths(), webrtc.Relayed) {
			return d.answerer.Code(), "You host, partly through the server"
		}
		return d.answerer.Code(), "You host directly"
	}
	for code, dialer := range d.dialers {
		switch path, _ := dialer.Path(); path { // the lobby reports a failure
		case webrtc.Direct:
			return code, "Direct to the host"
		case webrtc.Relayed:
			return code, "To the host through the server"
		case webrtc.NoPath:
		}
	}
	return "", "Looking for the host…"
}

func (d *direct[S, I]) Close() {
	if d.opened == nil {
		return
	}
	d.cancel()
	<-d.opened
	if d.lobby != nil {
		_ = d.lobby.Close() // for one that the room never saw; otherwise this does nothing
	}
	if d.ticket != nil {
		d.ticket.Cancel()
	}
	if d.listener != nil {
		_ = d.listener.Close() // an Answerer's Close cannot fail
	}
}
