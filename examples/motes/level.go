package motes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Level is a match's settings. Setup.Level holds them as JSON, and keys that are left out keep their defaults:
//
//	{"seconds": 180, "motes": 320, "attractors": 3}
type Level struct {
	Seconds    int32 `json:"seconds,omitempty"` // the match's length: 1 to 604,800, which is a week
	Motes      int32 `json:"motes,omitempty"`   // the fewest wild motes there will ever be: 300 to 5,000
	Attractors int32 `json:"attractors"`        // 0 to 8
}

func parseLevel(data []byte) (Level, error) {
	level := Level{Seconds: 180, Motes: 320, Attractors: 3}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))) // some editors add a byte-order mark
	if len(data) == 0 {
		return level, nil
	}
	if err := decodeStrictly(data, &level); err != nil {
		return Level{}, fmt.Errorf(`motes: cannot read the level: %w; write it like {"seconds": 180, "motes": 320, "attractors": 3}`, err)
	}
	return level, errors.Join(
		checkRange(`the level's "seconds"`, int(level.Seconds), 1, 7*24*3600),
		checkRange(`the level's "motes"`, int(level.Motes), 300, 5000),
		checkRange(`the level's "attractors"`, int(level.Attractors), 0, 8),
	)
}

// decodeStrictly refuses unknown keys, so that a misspelt one does not quietly give the default.
func decodeStrictly(data []byte, level *Level) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(level); err != nil {
		return err
	}
	if decoder.InputOffset() < int64(len(data)) {
		return errors.New("there is text after the closing brace")
	}
	return nil
}

func checkRange(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("motes: %s is %d; use %d to %d", name, value, least, most)
	}
	return nil
}
