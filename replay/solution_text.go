package replay

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// MaxSolutionText is the most bytes of text that are searched for a solution, or written for one.
const MaxSolutionText = 1 << 20

const (
	solutionPrefix = "lockstep:"
	groupSize      = 8 // letters between hyphens, where a chat window can wrap the line
	maxCandidates  = 16
)

// The alphabet has one case, nothing that a chat formats, and no two letters that look alike.
var letters = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// MarshalText returns the solution as one line of letters, digits and hyphens after "lockstep:".
func (s Solution) MarshalText() ([]byte, error) {
	if err := checkProfiles(s.Setup); err != nil {
		return nil, fmt.Errorf("replay: in this solution, %w", err)
	}
	fields := appendSetup(chunk.AppendText(chunk.AppendText(nil, s.Game), s.Version), s.Setup)
	fields = s.Claim.append(binary.LittleEndian.AppendUint64(binary.AppendUvarint(fields, uint64(s.Ticks)), s.Checksum))
	payload := chunk.AppendBlock([]byte{versionFor(s.Setup)}, fields)
	if _, err := parseSolution(payload); err != nil {
		return nil, fmt.Errorf("replay: with this solution, %w", err)
	}
	sealed := chunk.AppendText(nil, payload)
	sealed = binary.LittleEndian.AppendUint32(sealed, crc32.ChecksumIEEE(sealed))
	text := []byte(solutionPrefix)
	for i, letter := range letters.AppendEncode(nil, sealed) {
		if i > 0 && i%groupSize == 0 {
			text = append(text, '-')
		}
		text = append(text, letter)
	}
	// A quarter, so that it can still be read after being wrapped, quoted and saved as UTF-16.
	if len(text) > MaxSolutionText/4 {
		return nil, fmt.Errorf("replay: %w: the solution would be %d letters long, and the most is %d; share a replay file instead",
			ErrLimit, len(text), MaxSolutionText/4)
	}
	return text, nil
}

// UnmarshalText finds the one solution in a pasted text. It ignores the words around it, letter case, spaces,
// line breaks and punctuation, and reads O as 0, and I or L as 1. The error wraps [ErrNotReplay] if there is none.
func (s *Solution) UnmarshalText(text []byte) error {
	payload, err := findSolution(text)
	if err != nil {
		return wrap(err)
	}
	found, err := parseSolution(payload)
	if err == nil {
		*s = found
	}
	return wrap(err)
}

func findSolution(text []byte) (payload []byte, err error) {
	if len(text) > MaxSolutionText {
		return nil, fmt.Errorf("%w: the text has %d bytes, and the most is %d; paste only the solution", ErrLimit, len(text), MaxSolutionText)
	}
	candidates := strings.SplitN(simplify(plain.Decode(text)), simplify(solutionPrefix), maxCandidates+2)[1:]
	if len(candidates) == 0 {
		return nil, errNoSolution
	}
	if len(candidates) > maxCandidates {
		return nil, errSeveralSolutions
	}
	for _, candidate := range candidates {
		switch found, problem := unseal(strings.ReplaceAll(candidate, ":", "")); {
		case problem != nil:
			err = problem
		case payload != nil && !bytes.Equal(found, payload):
			return nil, errSeveralSolutions
		default:
			payload = found
		}
	}
	if payload != nil {
		return payload, nil
	}
	return nil, err
}

var errSeveralSolutions = errors.New("the text holds several solutions; paste one at a time")

// A solutionError is one of the package's errors, in words that suit a pasted text.
type solutionError struct {
	kind error
	text string
}

func (e solutionError) Error() string { return e.text }
func (e solutionError) Unwrap() error { return e.kind }

var (
	errNoSolution  = solutionError{ErrNotReplay, `the text holds no solution; paste all of it, from "` + solutionPrefix + `" on`}
	errCutSolution = solutionError{ErrIncomplete, "the solution has letters missing; copy all of it again"}
	errMistyped    = solutionError{ErrDamaged, "the solution has a wrong, missing or extra letter; copy it again"}
)

// simplify keeps only letters, digits and colons.
func simplify(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' { // as an East Asian keyboard types ASCII
			r += '!' - '！'
		}
		if r >= 'A' && r <= 'Z' {
			r += 'a' - 'A'
		}
		switch {
		case r == 'o':
			return '0'
		case r == 'i' || r == 'l':
			return '1'
		case r >= '0' && r <= ':' || r >= 'a' && r <= 'z':
			return r
		}
		return -1
	}, text)
}

// unseal reads a payload by its length, so that words after it do no harm.
func unseal(text string) ([]byte, error) {
	const lengthLetters = 8
	if len(text) < lengthLetters {
		return nil, errCutSolution
	}
	start, err := letters.DecodeString(text[:lengthLetters])
	size, n := binary.Uvarint(start)
	if err != nil || n <= 0 || size > MaxSolutionText {
		return nil, errMistyped
	}
	end := n + int(size)
	needed := letters.EncodedLen(end + crc32.Size)
	if len(text) < needed {
		return nil, errCutSolution
	}
	sealed, err := letters.DecodeString(text[:needed])
	if err != nil || crc32.ChecksumIEEE(sealed[:end]) != binary.LittleEndian.Uint32(sealed[end:]) {
		return nil, errMistyped
	}
	return sealed[n:end], nil
}

func parseSolution(payload []byte) (s Solution, err error) {
	f := chunk.Read(payload)
	version := f.Byte()
	if version > profileVersion {
		return s, fmt.Errorf("%w: the solution has version %d and this build reads up to version %d; update the game", ErrNewerFormat, version, profileVersion)
	}
	fields, err := f.Unpack(MaxLevelSize, nil)
	if err != nil {
		return s, err
	}
	f = chunk.Read(fields)
	s = Solution{f.Text(maxTextSize), f.Text(maxTextSize), readSetup(&f, version), f.Count("ticks", MaxSolutionTicks), f.Fixed(8), readOutcome(&f)}
	return s, f.Err()
}
