package netplay

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

// Limits of a lobby.
const (
	// MaxMembers is 80 machines, players and spectators together.
	MaxMembers = protocol.MaxMembers
	// MaxMessageSize is 1 KiB.
	MaxMessageSize = protocol.MaxMessage
)

// LobbyConfig describes this machine's part in a lobby.
type LobbyConfig struct {
	// Config is for each match. Its Setup and Policy count only on the machine that opens the lobby, as the first [Settings].
	// Each match has a fresh seed, unless the host's Setup.Seed is set: that is the first match's, and the next gets one more.
	// Its Token is one from [Admitted]. Its Record must be nil.
	Config

	// Profile is what the game wants known of this member, such as a name, a character and a team, in up to 1 KiB.
	// New reads it from the Setup, and Step from the Tick on which a latecomer joins.
	Profile []byte
	Ready   bool // from the start
	// AutoStart is for the first [Settings].
	AutoStart bool
	// RecordMatch opens the replay of a match. The lobby closes it before [MatchEnded]. A machine that enters one match twice has two.
	RecordMatch func(number int) (io.WriteCloser, error)

	// Address is where the others can reach this machine's listeners if it becomes the host, under [Policy.HostMigration].
	// It is any text of up to 1 KiB that Dial understands, such as an invite. A member with none cannot host others.
	Address string
	// Dial turns another member's Address into a way to it, without waiting for the network.
	// The text is a stranger's, so refuse any that the game should not connect to.
	Dial func(address string) (transport.Dialer, error)
}

// Settings is what the owner of a lobby decides.
type Settings struct {
	Players int
	// Level is sent to every member. It is any bytes, so the mode and the rules of the match belong in it too.
	Level  []byte
	Policy Policy
	// AutoStart starts a match as soon as all who have a seat are ready, and the Policy's Quorum is met.
	AutoStart bool
	// Locked admits no new member.
	Locked bool
}

func tickRateOf[S, I any](game lockstep.Game[S, I]) int {
	return cmp.Or(game.TickRate, seats.DefaultTickRate)
}

// knock checks the config, and describes this machine to a lobby. It needs no level, so builds are compared in full only when a match begins.
func knock[S, I any](game lockstep.Game[S, I], c *LobbyConfig, listens bool) (hello protocol.Hello, err error) {
	c.Setup.Players, c.Setup.Level = cmp.Or(c.Setup.Players, max(2, c.Seats)), slices.Clone(c.Setup.Level)
	switch {
	case game.New == nil || game.Step == nil || game.TickRate < 0 || game.TickRate > lockstep.MaxTickRate:
		_, err = lockstep.NewSim(game, c.Setup)
	case c.Setup.Players < 0 || c.Setup.Players > lockstep.MaxPlayers:
		err = fmt.Errorf("the Setup has %d players; a match has 1 to %d", c.Setup.Players, lockstep.MaxPlayers)
	case c.Record != nil:
		err = errors.New("a lobby has a replay for each match; set RecordMatch in place of Record")
	case len(c.Address) > protocol.MaxAddress:
		err = fmt.Errorf("the Address has %d bytes, and the most is %d; shorten it", len(c.Address), protocol.MaxAddress)
	case c.Address != "" && !listens:
		err = errors.New("the Address leads nowhere; pass the listener that it names, or leave it empty")
	default:
		err = errors.Join(checkSize("profile", c.Profile, protocol.MaxProfile), c.complete(tickRateOf(game)), checkBots(game, c.Policy))
	}
	var build replay.Build
	if seal.On() {
		build.Flags = seal.MarkFlags("")
	}
	return protocol.Hello{
		Protocol: protocol.Version, Build: build, Seats: c.Seats, Room: c.Room, Pass: c.Pass, Wishes: c.Policy.wishes(),
		Terms: protocol.Terms{Game: game.Name, Version: game.Version, TickRate: tickRateOf(game), Players: c.Setup.Players, Level: sha256.Sum256(c.Setup.Level)},
		Knock: protocol.Knock{Profile: string(c.Profile), Address: c.Address, Ready: c.Ready, AutoStart: c.AutoStart},
	}, err
}

func checkSize(what string, data []byte, most int) error {
	if len(data) > most {
		return fmt.Errorf("the %s has %d bytes, and the most is %d; shorten it", what, len(data), most)
	}
	return nil
}
