// Command lockstep-relay is a server for players to meet on: rooms, matchmaking and stored replays.
// It knows nothing of any game. docs/relay.md says how to deploy it.
package main

import (
	"os"

	"github.com/lockstep/lockstep/cmd/lockstep-relay/internal/command"
)

func main() { os.Exit(command.Run(os.Args[1:], os.Stdout, os.Stderr)) }
