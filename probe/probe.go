// Package probe names values inside a tick, so that one run can record them and the next can compare them.
//
//	probe.Value(t.Probes, "speed", speed)
//
// Probes exist only in a build with the tag lockstep_probe. Without it they compile to nothing, though Go still
// evaluates arguments that have side effects; put costly ones behind [Enabled].
// Package replay records and compares them. They are compared in order, so call them from Step's own goroutine.
package probe

import (
	"fmt"

	"github.com/zeebo/xxh3"
)

// Value probes any value, and all that it leads to, under the game's rules.
// It panics if nothing can be seen of a T, as with a func.
func Value[T any](sink *Sink, name string, value T) {
	if Enabled && sink != nil {
		hearValue(sink, name, value)
	}
}

// Bytes probes a block of bytes.
func Bytes(sink *Sink, name string, block []byte) {
	if Enabled && sink != nil {
		sink.hearBytes(name, block)
	}
}

// Printf probes a formatted message. The text is what is compared, so keep addresses out of it.
func Printf(sink *Sink, name, format string, args ...any) {
	if Enabled && sink != nil {
		sink.hearText(name, fmt.Sprintf(format, args...))
	}
}

func hearValue[T any](sink *Sink, name string, value T) {
	schema := schemaFor[T](sink, name)
	sink.hear(name, schema.Checksum(&value), func() string { return describe(schema, &value) })
}

func (s *Sink) hearBytes(name string, block []byte) {
	s.hear(name, xxh3.Hash(block), func() string {
		return fmt.Sprintf("%d bytes: %x", len(block), block[:min(len(block), maxValueText/2)])
	})
}

func (s *Sink) hearText(name, text string) {
	s.hear(name, xxh3.HashString(text), func() string { return text })
}
