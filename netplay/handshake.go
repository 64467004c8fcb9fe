package netplay

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/internal/floatmode"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

// The self-test is part of the protocol: builds that ran different ones would refuse each other.
const (
	selfTestTicks = 60
	selfTestSeed  = 1
)

// prepare checks the game and the config, and describes this build to the host.
func (s *Session[S, I]) prepare(config Config) (hello protocol.Hello, err error) {
	// A library may have been loaded since start-up, and the self-test is too short to meet a subnormal.
	if err := floatmode.CheckThreads(); err != nil {
		return hello, err
	}
	config.Setup.Players, config.Setup.Level = cmp.Or(config.Setup.Players, 2), slices.Clone(config.Setup.Level)
	sim, err := lockstep.NewSim(s.game, lockstep.Setup{Seed: selfTestSeed, Players: config.Setup.Players, Level: config.Setup.Level, Headless: true})
	if err != nil {
		return hello, err
	}
	if err := config.complete(sim.Setup().TickRate); err != nil {
		return hello, err
	}
	if err := checkBots(s.game, config.Policy); err != nil {
		return hello, err
	}
	s.config, s.verified = config, -1
	if s.header, err = replay.HeaderOf(sim); err != nil {
		return hello, err
	}
	if s.inputs, err = newInputs(sim); err != nil {
		return hello, err
	}
	hello = protocol.Hello{
		Protocol: protocol.Version, Build: s.header.Build, Fuses: dmath.Fuses(),
		Terms: protocol.Terms{
			Game: s.game.Name, Version: s.game.Version, TickRate: sim.Setup().TickRate, Players: config.Setup.Players,
			Level: sha256.Sum256(config.Setup.Level), Assets: s.header.Assets,
		},
		Seats: config.Seats, Rerun: config.Rerun, Records: config.Record != nil, Token: protocol.Token(config.Token),
		Room: config.Room, Pass: config.Pass, Wishes: config.Policy.wishes(),
	}
	if hello.Terms.Layout, err = layoutOf(sim); err != nil {
		return hello, err
	}
	hello.Terms.SelfTest, err = selfTest(sim)
	return hello, err
}

// layoutOf hashes the types of the state and the input. A capture lists all that its root's type leads to,
// under the game's rules and alike on every CPU, so that of a nil pointer holds the types and no values.
func layoutOf[S, I any](sim *lockstep.Sim[S, I]) (uint64, error) {
	ofState, err := state.NewSchemaLike[*S](sim.Schema())
	if err != nil {
		return 0, err
	}
	ofInput, err := state.NewSchemaLike[*I](sim.Schema())
	if err != nil {
		return 0, err
	}
	return digest(slices.Concat(ofState.Capture(new(*S)).Bytes(), ofInput.Capture(new(*I)).Bytes())), nil
}

func digest(data []byte) uint64 {
	sum := sha256.Sum256(data)
	return binary.LittleEndian.Uint64(sum[:])
}

// selfTest plays on random inputs. Bots would not do, because they need not be deterministic.
func selfTest[S, I any](sim *lockstep.Sim[S, I]) (uint64, error) {
	r := rand.New(rand.NewPCG(selfTestSeed, selfTestSeed))
	sums, inputs := protocol.Sums(nil).Append(sim.Checksum()), make([]I, sim.Setup().Players)
	for range selfTestTicks {
		for slot := range inputs {
			inputs[slot] = input.Random[I](r)
		}
		survived, err := tryStep(sim, inputs)
		if err != nil {
			return 0, err
		}
		if !survived {
			break
		}
		sums = sums.Append(sim.Checksum())
	}
	return digest(sums), nil
}

// tryStep allows for a game that panics at inputs which its own front end never makes.
// Every sound build then stops at the same tick.
func tryStep[S, I any](sim *lockstep.Sim[S, I], inputs []I) (survived bool, err error) {
	defer func() { survived = recover() == nil }()
	return true, sim.Step(inputs...)
}
