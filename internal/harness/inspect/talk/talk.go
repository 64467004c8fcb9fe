// Package talk is what lockstep inspect and a game's process say to each other.
//
// The process stays, and answers one Question at a time. Questions are JSON on its standard input. The game may print too,
// so each Answer follows a line that begins with a mark.
package talk

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Question is about the match in a replay. Exactly one of its pointers is set.
type Question struct {
	File    string // as the process sees it
	NoLoads bool   `json:",omitempty"` // play from its start, and not from a keyframe

	Show    *int64  `json:",omitempty"` // answered with Shown, and the captures of that tick and the one before
	Draw    *int64  `json:",omitempty"` // answered with Picture, and its RGBA pixels
	Play    *int64  `json:",omitempty"` // plays up to that tick, which it runs exactly once
	Scan    *Scan   `json:",omitempty"`
	Survey  *Survey `json:",omitempty"`
	Resting *string `json:",omitempty"` // for the process that surveys: where is this path's value known not to change?
	Try     *Edit   `json:",omitempty"` // fails if the edit does not fit the game's input
}

// Answer is the reply to a Question.
type Answer struct {
	Error string          `json:",omitempty"`
	Stop  *report.Finding `json:",omitempty"` // the game panicked or hung
	Last  bool            `json:",omitempty"` // the process ends after this

	Shown    *Shown    `json:",omitempty"`
	Picture  *Picture  `json:",omitempty"`
	Scanned  *Scanned  `json:",omitempty"`
	Surveyed *Surveyed `json:",omitempty"`
	Resting  []Span    `json:",omitempty"`

	Blobs [2][]byte `json:"-"`
}

const (
	mark    = "\x00lockstep answer "
	maxPart = 2 << 30
)

// Write sends an answer with one call, so that nothing which the game prints can come between its parts.
func Write(w io.Writer, a *Answer) error {
	text, err := json.Marshal(a)
	if err != nil {
		return err
	}
	head := fmt.Appendf(nil, "\n%s%d %d %d\n", mark, len(text), len(a.Blobs[0]), len(a.Blobs[1]))
	_, err = w.Write(bytes.Join([][]byte{head, text, a.Blobs[0], a.Blobs[1]}, nil))
	return err
}

// Read returns the next answer, and passes over all else.
func Read(r *bufio.Reader) (*Answer, error) {
	sizes, err := readHead(r)
	if err != nil {
		return nil, err
	}
	var parts [3][]byte
	for i, size := range sizes {
		// The buffer grows with what arrives, in case the size is not true.
		buffer := bytes.NewBuffer(make([]byte, 0, min(size, 16<<20)+bytes.MinRead))
		if _, err := io.CopyN(buffer, r, size); err != nil {
			return nil, err
		}
		parts[i] = buffer.Bytes()
	}
	a := &Answer{Blobs: [2][]byte(parts[1:])}
	return a, json.Unmarshal(parts[0], a)
}

func readHead(r *bufio.Reader) (sizes [3]int64, err error) {
	for {
		line, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return sizes, err
		}
		if rest, ok := bytes.CutPrefix(line, []byte(mark)); ok {
			_, err := fmt.Sscan(string(rest), &sizes[0], &sizes[1], &sizes[2])
			if err != nil || min(sizes[0], sizes[1], sizes[2]) < 0 || max(sizes[0], sizes[1], sizes[2]) > maxPart {
				return sizes, errors.New("the game's process sent a damaged answer, or one of more than 2 GiB")
			}
			return sizes, nil
		}
	}
}
