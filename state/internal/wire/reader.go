package wire

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lockstep/lockstep/internal/binread"
)

var (
	errRange   = errDamaged("a number is out of range")
	readErrors = binread.Errors{Short: errCut, ShortNumber: errCut, LongNumber: errRange}
)

// reader takes the fields of a file's header and notes.
type reader struct{ binread.Reader }

func newReader(data []byte) *reader { return &reader{binread.New(data, &readErrors)} }

func (r *reader) require(ok bool, problem string) {
	if !ok && r.Err() == nil {
		r.Fail(errDamaged(problem))
	}
}

func (r *reader) int() int {
	n := r.Uvarint()
	if n > MaxSize {
		r.Fail(errRange)
		return 0
	}
	return int(n)
}

// count reads the length of a list whose items take at least so many bytes each.
func (r *reader) count(itemSize int) int {
	n := r.int()
	if n > r.Len()/itemSize {
		r.Fail(errCut)
		return 0
	}
	return n
}

// upTo takes what there is of n bytes, so that a cut can be reported at the field where it falls.
func (r *reader) upTo(n int) []byte { return r.Bytes(min(n, r.Len())) }

// name reads text that reports will print, so it must not be able to steer a terminal.
func (r *reader) name() string {
	name := string(r.Bytes(r.int()))
	r.require(utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl), "a name is not plain text")
	return name
}

func (r *reader) typeIn(types []*Type) *Type {
	i := r.int()
	r.require(i < len(types), "it refers to an impossible type")
	if r.Err() != nil {
		return nil
	}
	return types[i]
}
