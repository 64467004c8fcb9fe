package wire

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/netplay/signalling"
)

var ring = Direct{Kind: Ring, Call: 300, Text: "t", Servers: []signalling.Server{{URL: "u", Username: "n", Password: "p"}}}

func TestADirectHasItsDocumentedBytes(t *testing.T) {
	const want = "\x83\x01\xac\x02\x01t\x01\x01u\x01n\x01p"
	if got := string(ring.Encode()); got != want {
		t.Errorf("%q", got)
	}
	if got, err := ParseDirect([]byte(want + "later")); !reflect.DeepEqual(got, ring) {
		t.Errorf("%v, %v", got, err)
	}
	for size := range len(want) {
		if _, err := ParseDirect([]byte(want[:size])); err == nil {
			t.Errorf("its first %d bytes are taken for all", size)
		}
	}
}

// A host that reconnects to a relay of another release must get the same code.
func TestASecretKeepsItsCode(t *testing.T) {
	if got := Secret(strings.Repeat("A", secretLength)).Code(); got != "42EK-PXEZ" {
		t.Error(got)
	}
}

func FuzzDirect(f *testing.F) {
	f.Add(ring.Encode())
	f.Fuzz(func(t *testing.T, message []byte) {
		d, err := ParseDirect(message)
		if err != nil {
			return
		}
		if again, err := ParseDirect(d.Encode()); !reflect.DeepEqual(again, d) || len(d.Text) > signalling.MaxMessageSize || len(d.Servers) > maxServers {
			t.Fatalf("%v became %v: %v", d, again, err)
		}
	})
}

func FuzzRequest(f *testing.F) {
	for _, r := range []Request{{Verb: VerbHost, Secret: NewSecret()}, {Verb: VerbCall, Code: NewCode()}, {Verb: VerbQueue, Code: NewCode(), Queue: "a/b"}} {
		if got, err := ParseRequest(r.Room()); got != r {
			f.Errorf("%v became %v: %v", r, got, err)
		}
		f.Add(r.Room())
	}
	f.Fuzz(func(t *testing.T, room string) {
		r, err := ParseRequest(room)
		if err != nil {
			return
		}
		if again, err := ParseRequest(r.Room()); again != r || len(r.Queue) > MaxQueueName || !IsRequest(room) {
			t.Fatalf("%v became %v: %v", r, again, err)
		}
	})
}
