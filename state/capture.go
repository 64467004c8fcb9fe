package state

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/state/internal/inspect"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Capture is a copy of all that is compared in a state, callbacks or not. It can be dumped, compared and sent
// to another process without the state's types, but not loaded.
type Capture struct {
	data  []byte
	image func() (*wire.Image, error)
}

func newCapture(data []byte) *Capture {
	return &Capture{data, sync.OnceValues(func() (*wire.Image, error) { return wire.Parse(data) })}
}

// Capture copies v as it is now.
func (s *Schema[T]) Capture(v *T) *Capture {
	data, _, _ := s.compared.encode(address(v))
	return newCapture(data)
}

// ParseCapture reads what [Capture.Bytes] or [Schema.Marshal] returned.
func ParseCapture(data []byte) (*Capture, error) {
	c := newCapture(slices.Clone(data))
	if _, err := c.image(); err != nil {
		return nil, fmt.Errorf("state: cannot read the capture: %w", err)
	}
	return c, nil
}

// Bytes returns the encoded capture, which the caller must not change.
func (c *Capture) Bytes() []byte { return c.data }

// Dump writes the state as text, one "path = value" a line, in an order that suits diff.
func (c *Capture) Dump(w io.Writer) error {
	image, err := c.image()
	if err != nil {
		return errors.Join(errTooLarge, err)
	}
	return inspect.Dump(w, image)
}

var errTooLarge = errors.New("state: a state of 2 GiB or more cannot be captured")

// Dump writes v as [Capture.Dump] does.
func (s *Schema[T]) Dump(w io.Writer, v *T) error { return s.Capture(v).Dump(w) }
