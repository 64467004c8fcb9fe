package sealing

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/cache"
)

// store keeps results between runs of one build of this command.
type store struct {
	*cache.Cache
	command string
}

// openStore returns nil if there is nowhere to keep them, which only costs time.
var openStore = sync.OnceValue(func() *store {
	self, _ := os.Executable()
	info, err := os.Stat(self)
	dir, dirErr := os.UserCacheDir()
	if dir = filepath.Join(dir, "lockstep", "sealed"); err != nil || dirErr != nil || os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	files, err := cache.Open(dir)
	if err != nil {
		return nil
	}
	_ = files.Trim() // it is tried again tomorrow
	return &store{files, fmt.Sprint(self, info.Size(), info.ModTime().UnixNano())}
})

func digest[T any](value T) string {
	data, _ := json.Marshal(value) // it is plain data
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// memo holds one kind of result for a session, by the key of all that it depends on.
type memo[T any] map[string]*T

func (m memo[T]) get(key string, compute func() (*T, error)) (result *T, err error) {
	if m[key] != nil {
		return m[key], nil
	}
	var id cache.ActionID
	kept := openStore()
	if kept != nil {
		id = sha256.Sum256(fmt.Appendf(nil, "%s %T %s", kept.command, result, key))
		if data, _, err := kept.GetBytes(id); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&result) == nil {
			m[key] = result
			return result, nil
		}
	}
	if result, err = compute(); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if m[key] = result; kept != nil && gob.NewEncoder(&data).Encode(result) == nil {
		_ = kept.PutBytes(id, data.Bytes()) // it is computed again next time
	}
	return result, nil
}
