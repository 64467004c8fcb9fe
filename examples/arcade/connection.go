package main

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

// request is which lobby a player wants: one from the queue, the one with a code, or else a new one.
type request struct {
	queue bool
	code  string
}

// A connection is a way into a lobby.
type connection[S, I any] interface {
	// Open is called once a frame, until it returns a lobby or an error.
	Open() (*netplay.Lobby[S, I], error)
	// Describe returns the code that lets a friend in, or "", and the path that the match takes.
	Describe(lobby *netplay.Lobby[S, I]) (code, path string)
	Close()
}

// relayed is a lobby that the relay hosts.
type relayed[S, I any] struct {
	request
	game    lockstep.Game[S, I]
	config  netplay.LobbyConfig
	address string
}

func (r *relayed[S, I]) Open() (*netplay.Lobby[S, I], error) {
	switch {
	case r.queue:
		return relay.QueueLobby(r.game, r.config, r.address, "")
	case r.code != "":
		return relay.JoinLobby(r.game, r.config, r.address, r.code)
	}
	return relay.CreateLobby(r.game, r.config, r.address)
}

func (*relayed[S, I]) Describe(lobby *netplay.Lobby[S, I]) (code, path string) {
	return lobby.Room(), "Through the server"
}

func (*relayed[S, I]) Close() {}
