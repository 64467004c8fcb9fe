package spy

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// The first run of a match is the reference. What it got at a site is kept, for later runs to be compared with or given.
// The first process also writes that to a file, for those that it starts.

// record is what the reference got at one pass through a site.
type record struct {
	Key, Hash uint64
	Value     *tree `json:",omitempty"` // if the site is pinned
}

// RecordsFile is the file's name in the scratch directory.
const RecordsFile = "records"

const maxRecords = 1 << 21

var (
	records   = inheritedRecords()
	unwritten []record
)

func (c *Config) compares() bool { return c.Survey || c.Gives || c.Follow }

func inheritedRecords() map[uint64]record {
	known := map[uint64]record{}
	if !config.compares() || !host.inherited {
		return known
	}
	data, _ := os.ReadFile(filepath.Join(config.Scratch, RecordsFile)) // without it nothing is given, and so nothing is confirmed
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var r record
		if decoder.Decode(&r) != nil {
			return known
		}
		known[r.Key] = r
	}
}

// recall returns the first record that had the same key, which may be this one.
func recall(r record) record {
	if first, known := records[r.Key]; known {
		return first
	}
	if !host.inherited && len(records) < maxRecords {
		records[r.Key], unwritten = r, append(unwritten, r)
	}
	return r
}

func writeRecords() {
	if len(unwritten) == 0 {
		return
	}
	var lines bytes.Buffer
	for _, r := range unwritten {
		_ = json.NewEncoder(&lines).Encode(r) // plain data
	}
	unwritten = unwritten[:0]
	if file, err := os.OpenFile(filepath.Join(config.Scratch, RecordsFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = file.Write(lines.Bytes()) // as for a file that cannot be read
		_ = file.Close()
	}
}

// AsInReference reports whether a hook is given what the reference was at that tick. A rollback's guesses are not.
func AsInReference[T any](tick int64, given T) bool {
	if !config.compares() {
		return false
	}
	copied := new(copier).copy(valueOf(&given), 0)
	mu.Lock()
	defer mu.Unlock()
	return recall(record{Key: mix(0, uint64(tick)), Hash: copied.hash()}).Hash == copied.hash()
}
