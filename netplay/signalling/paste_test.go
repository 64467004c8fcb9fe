package signalling

import (
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// exchange returns a guest that has made a request, and the host's reply to it.
func exchange(t *testing.T) (guest *PasteCaller, call Call, reply string) {
	guest, host := NewPasteCaller(), NewPasteAnswerer()
	call = must(guest.Call(t.Context()))
	call.Send("question")
	for range 2 {
		if err := host.Paste(guest.Request()); err != nil {
			t.Fatal(err)
		}
	}
	answered := must(host.Answer(t.Context()))
	if got := must(answered.Receive(t.Context())); got != "question" || len(host.calls) > 0 {
		t.Fatalf("the host got %q, and %d more calls", got, len(host.calls))
	}
	answered.Send("answer")
	return guest, call, host.Reply()
}

func TestATextSurvivesMailAndChat(t *testing.T) {
	for _, around := range [][3]string{{"", "", ""}, {"\ufeff  ", "\r\n", "\n"}, {"> ", "\n> ", ""}, {"```", "\u200b", "```"}, {"“", "\u00a0", "”."}} {
		guest, call, reply := exchange(t)
		if err := guest.Paste(around[0] + reply[:30] + around[1] + reply[30:] + around[2]); err != nil {
			t.Fatalf("%q: %v", around, err)
		}
		if got := must(call.Receive(t.Context())); got != "answer" {
			t.Errorf("%q: got %q", around, got)
		}
	}
}

// These were made with another implementation of zlib and base64.
func TestVersion1TextsAreStillRead(t *testing.T) {
	for _, c := range [][3]string{
		{labelRequest, "lockstep-request-1.eJwzNDI2MTUzt8hPS0stUiizNQAAJxIEug", "offer v=0"},
		{labelReply, "lockstep-reply-1.eJwzNDI2MTUzt0jMKy5PLVIoszUAAC1XBTg", "answer v=0"},
	} {
		for _, text := range []string{c[1], encodeText(c[0], callID([]byte("12345678")), c[2])} {
			if id, message, err := decodeText(c[0], text); string(id[:]) != "12345678" || message != c[2] || err != nil {
				t.Errorf("%s is read as %q, %q, %v", text, id, message, err)
			}
		}
	}
}

func TestAWrongTextIsExplained(t *testing.T) {
	guest, _, reply := exchange(t)
	_, _, otherReply := exchange(t)
	closed := NewPasteAnswerer()
	must(0, closed.Close())
	for i, c := range []struct {
		err  error
		want string
	}{
		{guest.Paste(""), "does not start with lockstep-reply-1"},
		{guest.Paste(guest.Request()), "give it to the host"},
		{NewPasteAnswerer().Paste(reply), "give it to the guest"},
		{guest.Paste(reply[:len(reply)-3]), "cut short"},
		{guest.Paste(reply[:25] + strings.Repeat("A", 8) + reply[33:]), "altered"},
		{guest.Paste(encodeText(labelReply, callID{}, strings.Repeat("x", MaxMessageSize+1))), "altered"},
		{guest.Paste(strings.Repeat("x", maxText+1)), "the most is"},
		{guest.Paste(otherReply), "another request"},
		{closed.Paste(guest.Request()), "no more requests"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: %v lacks %q", i, c.err, c.want)
		}
	}
	if err := guest.Paste(reply); err != nil {
		t.Errorf("after those, the right text fails: %v", err)
	}
}

func FuzzText(f *testing.F) {
	f.Add(encodeText(labelReply, callID{1}, "answer v=0"))
	f.Fuzz(func(t *testing.T, text string) {
		id, message, err := decodeText(labelReply, text)
		if err != nil {
			return
		}
		again, same, err := decodeText(labelReply, encodeText(labelReply, id, message))
		if again != id || same != message || len(message) > MaxMessageSize {
			t.Fatalf("%q became %q: %v", message, same, err)
		}
	})
}
