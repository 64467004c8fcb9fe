package protocol

import "testing"

func TestEveryByteSurvivesEveryGolombOrder(t *testing.T) {
	for order := range verbatim + 1 {
		var w bitWriter
		for value := range 256 {
			w.golomb(byte(value), order)
		}
		r := bitReader{bytes: w.bytes}
		for value := range 256 {
			from := r.next
			if got := r.golomb(order); got != byte(value) || r.broken || r.next-from != golombSize(got, order) {
				t.Fatalf("order %d: %d reads as %d, from %d bits", order, value, got, r.next-from)
			}
		}
	}
}

func TestAGolombCodeOfNoByteIsBroken(t *testing.T) {
	for name, code := range map[string]string{"nothing": "", "cut short": "01", "too long": "00400000", "256": "008080"} {
		r := bitReader{bytes: unhex(code)}
		if value := r.golomb(0); !r.broken {
			t.Errorf("%s reads as %d", name, value)
		}
	}
}
