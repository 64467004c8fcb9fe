package inspect

import (
	"fmt"
	"strings"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// floatDetail gives the bits of two floats and how many floats apart they are.
func floatDetail(imA, imB *wire.Image, a, b wire.Value) string {
	switch a.Type.Kind {
	case wire.Complex64, wire.Complex128:
		reA, imagA := a.Halves()
		reB, imagB := b.Halves()
		return strings.Join([]string{"real " + floatDetail(imA, imB, reA, reB), "imaginary " + floatDetail(imA, imB, imagA, imagB)}, "; ")
	case wire.Float32, wire.Float64:
	default:
		return ""
	}
	bitsA, bitsB, digits := imA.Bits(a), imB.Bits(b), 2*a.Type.Width
	detail := fmt.Sprintf("0x%0*x != 0x%0*x", digits, bitsA, digits, bitsB)
	sign, infinity := uint64(1)<<63, uint64(0x7ff)<<52
	if a.Type.Kind == wire.Float32 {
		sign, infinity = 1<<31, 0xff<<23
	}
	sizeA, sizeB := bitsA&^sign, bitsB&^sign
	switch {
	case sizeA > infinity || sizeB > infinity:
		return detail
	case (bitsA^bitsB)&sign != 0:
		return fmt.Sprintf("%s, %d ulp", detail, sizeA+sizeB)
	}
	return fmt.Sprintf("%s, %d ulp", detail, max(sizeA, sizeB)-min(sizeA, sizeB))
}
