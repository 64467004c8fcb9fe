package wire

import (
	"bytes"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

const pinnedRedirect = "\x80\x01\x097KQ2-M9XD\x0cwss://a/play\x0dquic://a:7780"

func TestVersion1IsPinned(t *testing.T) {
	want := Redirect{"7KQ2-M9XD", Addresses{"wss://a/play", "quic://a:7780"}}
	if got, err := ParseRedirect([]byte(pinnedRedirect + "later")); err != nil || got != want || string(want.Append(nil)) != pinnedRedirect {
		t.Errorf("it reads as %+v, %v, and is written as %q", got, err, want.Append(nil))
	}
	if string(Heartbeat()) != "\x81\x01" || QueueRoom("eu") != "queue/1/eu" {
		t.Errorf("a heartbeat is %q, and a queue %q", Heartbeat(), QueueRoom("eu"))
	}
	for _, message := range [][]byte{[]byte(pinnedRedirect), Heartbeat()} {
		if m, err := new(protocol.Codec).Decode(message); m != nil || err != nil {
			t.Errorf("the match protocol does not pass over %q: %v, %v", message, m, err)
		}
	}
}

func TestABadRedirectIsRefused(t *testing.T) {
	for size := range len(pinnedRedirect) {
		if _, err := ParseRedirect([]byte(pinnedRedirect[:size])); err == nil {
			t.Errorf("its first %d bytes pass", size)
		}
	}
	if _, err := ParseRedirect([]byte("\x80\x02")); err == nil || !strings.Contains(err.Error(), "update Lockstep") {
		t.Errorf("a later version gives %v", err)
	}
}

func TestCodesAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]Code{
		"7KQ2-M9XD": "7KQ2-M9XD", "7kq2 \r\nm9xd": "7KQ2-M9XD", "7KQ2\u2013M9XD": "7KQ2-M9XD", "oOiIlL01": "0011-1101",
		"": "", "7KQ2-M9X": "", "7KQ2-M9XDD": "", "7KQU-M9XD": "", "7KQ2.M9X": "", "7KQ2é9X": "",
	} {
		if got, err := ParseCode(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q reads as %q, %v", text, got, err)
		}
	}
}

func TestNewCodesUseEveryLetterInEveryPlace(t *testing.T) {
	seen := map[[2]int]bool{}
	for range 4000 {
		for place, letter := range NewCode() {
			seen[[2]int{place, int(letter)}] = true
		}
	}
	if len(seen) != codeLength*len(alphabet)+1 {
		t.Errorf("there are %d pairs of place and letter", len(seen))
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{pinnedRedirect, "7kq2 m9xd", "queue/1/eu"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := ParseRedirect(data); err == nil {
			if again, err := ParseRedirect(r.Append(nil)); err != nil || again != r {
				t.Errorf("%+v comes back as %+v, %v", r, again, err)
			}
		}
		if code, err := ParseCode(string(data)); err == nil && (len(code) != codeLength+1 || strings.Trim(string(code), alphabet) != "-") {
			t.Errorf("%q is not safe as a key", code)
		}
		if name, ok, err := ParseQueue(string(data)); ok && err == nil && !bytes.Equal([]byte(QueueRoom(name)), data) {
			t.Errorf("the queue is %q", name)
		}
	})
}
