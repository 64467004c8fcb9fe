package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/state"
)

// How a hook can fail to end. A harness of the first release tells it only in these words.
const (
	DidNotReturn     = "did not return"
	WithoutReturning = "without returning"
)

// IsHang reports whether the finding is of a hook that did not return.
func (f Finding) IsHang() bool {
	return strings.Contains(f.Message, DidNotReturn) || strings.Contains(f.Message, WithoutReturning)
}

var pathKeys = regexp.MustCompile(`\[[^]]*\]`)

// WithoutKeys leaves the indexes and keys out of a path.
func WithoutKeys(path string) string { return pathKeys.ReplaceAllString(path, "") }

// HasField reports whether the finding has a difference in the same field as d, whatever the indexes and keys on the way.
func (f Finding) HasField(d state.Difference) bool {
	return slices.ContainsFunc(f.Differences, func(own state.Difference) bool { return WithoutKeys(own.Path) == WithoutKeys(d.Path) })
}
