package replay

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// Header says what a replay is of, and what it holds.
type Header struct {
	Game    string
	Version string
	Setup   lockstep.Setup // with Players and TickRate filled in; Headless is not stored
	Assets  string         // a digest of the game's Assets; empty if it has none
	Build   Build

	Checksums ChecksumLevel
	Probes    ProbeLevel
}

// HeaderOf describes a match as this build runs it. It reads all of the game's Assets.
func HeaderOf[S, I any](sim *lockstep.Sim[S, I]) (Header, error) {
	game, setup := sim.Game(), sim.Setup()
	setup.Headless = false
	assets, err := digestAssets(game.Assets)
	if err != nil {
		return Header{}, fmt.Errorf("replay: cannot read the game's Assets: %w", err)
	}
	return Header{Game: game.Name, Version: game.Version, Setup: setup, Assets: assets, Build: thisBuild()}, nil
}

func digestAssets(assets fs.FS) (string, error) {
	if assets == nil {
		return "", nil
	}
	all := sha256.New()
	err := fs.WalkDir(assets, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := assets.Open(path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it is only read
		content := sha256.New()
		_, err = io.Copy(content, file)
		all.Write(content.Sum(chunk.AppendText(nil, path)))
		return err
	})
	return hex.EncodeToString(all.Sum(nil)), err
}

func (h *Header) texts() []*string {
	return append([]*string{&h.Game, &h.Version, &h.Assets}, h.Build.texts()...)
}

func (h *Header) append(b []byte) []byte {
	var fields []byte
	for _, text := range h.texts() {
		fields = chunk.AppendText(fields, *text)
	}
	return chunk.AppendBlock(b, append(appendSetup(fields, h.Setup), byte(h.Checksums), byte(h.Probes)))
}

func parseHeader(payload []byte, version byte) (h Header, err error) {
	f := chunk.Read(payload)
	fields, err := f.Unpack(MaxLevelSize+fullLogSize, nil)
	if err != nil {
		return h, err
	}
	f = chunk.Read(fields)
	for _, text := range h.texts() {
		*text = f.Text(maxTextSize)
	}
	h.Setup = readSetup(&f, version)
	h.Checksums, h.Probes = ChecksumLevel(f.Choice(byte(NoChecksums))), ProbeLevel(f.Choice(byte(FullProbes)))
	return h, f.Err()
}

func appendSetup(b []byte, s lockstep.Setup) []byte {
	for _, n := range []uint64{s.Seed, uint64(s.Players), uint64(s.TickRate), uint64(s.Vacant)} {
		b = binary.AppendUvarint(b, n)
	}
	return appendProfiles(chunk.AppendText(b, s.Level), s.Profiles)
}

func readSetup(f *chunk.Fields, version byte) lockstep.Setup {
	s := lockstep.Setup{
		Seed:     f.Uvarint(),
		Players:  int(f.Count("players", lockstep.MaxPlayers)),
		TickRate: int(f.Count("ticks a second", lockstep.MaxTickRate)),
		Vacant:   lockstep.Slots(f.Uvarint()),
	}
	if size := f.Count("bytes of level", MaxLevelSize); size > 0 {
		s.Level = slices.Clone(f.Bytes(int(size)))
	}
	f.Require(s.Players > 0 && s.TickRate > 0 && s.Vacant&^allSlots(s) == 0, "its setup has no players, no tick rate or a vacant slot that does not exist")
	if version >= profileVersion {
		s.Profiles = readProfiles(f, s.Players, allSlots(s)&^s.Vacant)
	}
	return s
}

func allSlots(s lockstep.Setup) lockstep.Slots { return 1<<s.Players - 1 }
