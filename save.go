package lockstep

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/state"
)

// Snapshot is a moment of one Sim, in memory. The zero Snapshot is ready for [Sim.Save]; reuse it.
type Snapshot struct {
	owner  any // the Sim
	root   any // its state
	memory state.Snapshot
	setup  Setup // a load replaces it
	position
}

// Tick returns the tick at which the snapshot was saved.
func (s *Snapshot) Tick() int64 { return s.number }

// Save records the present moment, replacing what into held.
func (s *Sim[S, I]) Save(into *Snapshot) {
	s.With(func(v *S) { s.schema.Save(v, &into.memory) })
	into.owner, into.root, into.setup, into.position = s, s.state, s.setup, s.position
}

// Restore goes back, or forward, to a saved moment. The state is rewritten in place, and then the game's Restored is called.
// It panics if the snapshot is not of this Sim.
func (s *Sim[S, I]) Restore(from *Snapshot) {
	if from.owner != s {
		panic("lockstep: Restore needs a snapshot that this Sim has saved; between Sims, use Marshal and Unmarshal")
	}
	s.state, s.setup, s.position = from.root.(*S), from.setup, from.position
	s.With(func(v *S) { s.restore(v, &from.memory) })
}

func (s *Sim[S, I]) restore(v *S, from *state.Snapshot) {
	from.Restore()
	s.restored(v, s.setup, s.number)
}

func (s *Sim[S, I]) restored(v *S, setup Setup, tick int64) {
	if s.game.Restored != nil {
		s.aside(setup, tick, func() { s.game.Restored(v) })
	}
}

// A save is saveMagic, its version, the length of the encoded header in four bytes, that header, and the encoded state.
const (
	saveMagic = "LSSV"
	// A match without profiles keeps the first version, which every build reads.
	plainSave, profileSave = 1, 2
)

type saveHeader struct {
	Game     string
	Seed     uint64
	Players  int
	Vacant   uint64
	Level    string
	TickRate int
	Tick     int64
	Present  uint64
}

var headerSchema = sync.OnceValue(func() *state.Schema[saveHeader] {
	schema, _ := state.NewSchema[saveHeader]() // it has no rule or tag that could be wrong
	return schema
})

// profileHeader is the header of a profileSave.
type profileHeader struct {
	Match    saveHeader
	Profiles [][]byte
}

var profileHeaderSchema = sync.OnceValue(func() *state.Schema[profileHeader] {
	schema, _ := state.NewSchema[profileHeader]() // likewise
	return schema
})

func (h *profileHeader) marshal() (version byte, data []byte, err error) {
	if h.Profiles == nil {
		data, err = headerSchema().Marshal(&h.Match)
		return plainSave, data, err
	}
	data, err = profileHeaderSchema().Marshal(h)
	return profileSave, data, err
}

func (h *profileHeader) unmarshal(version byte, data []byte) error {
	if version == plainSave {
		return headerSchema().Unmarshal(data, &h.Match)
	}
	return profileHeaderSchema().Unmarshal(data, h)
}

// Marshal encodes the match, with its setup and tick, for any Sim of the same game on any CPU.
// It keeps the capacities of slices, so equal states can give different bytes: compare checksums.
// The error wraps [state.ErrNotEncodable] if the state holds something such as a callback.
func (s *Sim[S, I]) Marshal() (data []byte, err error) {
	if s.With(func(v *S) { data, err = s.schema.MarshalVersion(v, s.game.Version) }); err != nil {
		return nil, err
	}
	h := profileHeader{Profiles: s.setup.Profiles, Match: saveHeader{
		s.game.Name, s.setup.Seed, s.setup.Players, uint64(s.setup.Vacant), string(s.setup.Level), s.setup.TickRate, s.number, uint64(s.present),
	}}
	version, header, err := h.marshal()
	if err != nil {
		return nil, err
	}
	return slices.Concat(binary.LittleEndian.AppendUint32(append([]byte(saveMagic), version), uint32(len(header))), header, data), nil
}

// Unmarshal makes this Sim the match that data holds, and then calls the game's Restored and Loaded.
// A save whose state has another layout needs the game's Migrate.
// The state keeps its address and its own skipped fields. After an error, all that a snapshot covers is as it was.
func (s *Sim[S, I]) Unmarshal(data []byte) (err error) {
	setup, at, body, err := s.readHeader(data)
	if err == nil {
		s.With(func(v *S) { err = s.load(v, setup, at.number, body) })
	}
	if err != nil {
		return fmt.Errorf("lockstep: game %q: %w", s.game.Name, err)
	}
	s.setup, s.position = setup, at
	s.effects.reset()
	return nil
}

func (s *Sim[S, I]) readHeader(data []byte) (setup Setup, at position, body []byte, err error) {
	const start = len(saveMagic) + 1 + 4
	switch {
	case len(data) < start || string(data[:4]) != saveMagic:
		return setup, at, nil, errors.New("the data is not a saved match")
	case data[4] != plainSave && data[4] != profileSave:
		return setup, at, nil, fmt.Errorf("the save has format version %d and this build reads up to version %d; update Lockstep", data[4], profileSave)
	}
	end := start + int(min(int64(binary.LittleEndian.Uint32(data[start-4:])), int64(len(data)-start)))
	var whole profileHeader
	if err := whole.unmarshal(data[4], data[start:end]); err != nil {
		return setup, at, nil, err
	}
	h := &whole.Match
	setup, err = s.complete(Setup{Seed: h.Seed, Players: h.Players, Vacant: Slots(h.Vacant), Level: []byte(h.Level), Profiles: whole.Profiles, Headless: s.setup.Headless})
	switch {
	case h.Game != s.game.Name:
		err = fmt.Errorf("the save is of the game %q", h.Game)
	case h.TickRate != s.setup.TickRate:
		err = fmt.Errorf("the save runs at %d ticks a second and this build at %d; load it with the build that saved it", h.TickRate, s.setup.TickRate)
	case err == nil && (h.Tick < 0 || h.Tick > maxSavedTick || Slots(h.Present)&^firstSlots(setup.Players) != 0):
		err = errors.New("the save's tick or players are impossible; the data is damaged")
	}
	return setup, position{h.Tick, Slots(h.Present)}, data[end:], err
}

// maxSavedTick leaves the tick counter no way to overflow.
const maxSavedTick = 1 << 62

func (s *Sim[S, I]) load(v *S, setup Setup, tick int64, body []byte) (err error) {
	var before state.Snapshot
	if s.game.Loaded != nil {
		s.schema.Save(v, &before)
	}
	if err := s.decode(v, setup, tick, body); err != nil {
		return err
	}
	s.restored(v, setup, tick)
	if s.game.Loaded == nil {
		return nil
	}
	setup = setup.clone()
	if s.aside(setup, tick, func() { err = s.game.Loaded(v, setup) }); err != nil {
		s.restore(v, &before)
		return fmt.Errorf("its Loaded: %w", err)
	}
	return nil
}
