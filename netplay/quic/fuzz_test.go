package quic

import (
	"bytes"
	"testing"

	"github.com/lockstep/lockstep/internal/match/pipe"
)

func FuzzStream(f *testing.F) {
	f.Add([]byte("\x02hi\x05cut"))
	f.Add([]byte("\x02hi\x00"))
	f.Add([]byte("\xff\xff\xff\xff\x0f"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		stream = stream[:min(len(stream), 4<<10)] // or Deliver would wait for a reader
		c := pipe.New()
		c.Fail(readMessages(c, bytes.NewReader(stream)))
		for _, data, err := c.Receive(); err == nil; _, data, err = c.Receive() {
			if len(data) == 0 || !bytes.Contains(stream, data) {
				t.Fatalf("%q was not sent", data)
			}
		}
	})
}

func FuzzInvite(f *testing.F) {
	f.Add("quic://127.0.0.1:7777#" + pinOf(nil))
	f.Fuzz(func(t *testing.T, invite string) {
		if d, err := NewDialer(invite, nil); err == nil && d.tls.InsecureSkipVerify && d.tls.VerifyConnection == nil {
			t.Fatal("it would trust any host")
		}
	})
}
