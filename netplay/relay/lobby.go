package relay

import (
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay"
)

// CreateLobby opens a room that is a lobby, with this machine as its owner. It does not wait for the network.
// Once the lobby has given the event Admitted, its Room is the code to tell the other players.
func CreateLobby[S, I any](game lockstep.Game[S, I], config netplay.LobbyConfig, address string) (*netplay.Lobby[S, I], error) {
	config.Room = ""
	return enterLobby(game, config, address, false)
}

// JoinLobby enters the lobby with a code, in any letter case and with or without its hyphen.
func JoinLobby[S, I any](game lockstep.Game[S, I], config netplay.LobbyConfig, address, code string) (*netplay.Lobby[S, I], error) {
	parsed, err := wire.ParseCode(code)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	config.Room = string(parsed)
	return enterLobby(game, config, address, false)
}

// QueueLobby waits until there are players for all slots who have the same game, version, Setup, Policy, AutoStart and queue,
// and puts them in a lobby. Update the lobby while it waits, and close it to give up.
func QueueLobby[S, I any](game lockstep.Game[S, I], config netplay.LobbyConfig, address, queue string) (*netplay.Lobby[S, I], error) {
	config.Room = wire.QueueRoom(queue)
	if _, _, err := wire.ParseQueue(config.Room); err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	return enterLobby(game, config, address, true)
}

func enterLobby[S, I any](game lockstep.Game[S, I], config netplay.LobbyConfig, address string, queued bool) (*netplay.Lobby[S, I], error) {
	route, err := newRoute(address)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	route.beats = queued
	return netplay.JoinLobby(game, config, route)
}
