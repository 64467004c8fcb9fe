package webrtc

import (
	"strings"
	"testing"
)

const dataOffer = "offer v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n"

func TestBadSignallingIsRefusedInWords(t *testing.T) {
	for messages, want := range map[string]string{
		"candidate x":                                                    "does not speak",
		"answer" + dataOffer[len("offer"):]:                              "does not speak",
		dataOffer + "|" + dataOffer:                                      "does not speak",
		dataOffer + "m=video 9\r\n":                                      "does not speak",
		dataOffer + strings.Repeat("|candidate x", maxCandidates+1):      "48 addresses",
		dataOffer + strings.Repeat("a=candidate:x\r\n", maxCandidates+1): "48 addresses",
		dataOffer + strings.Repeat("|later x", 64):                       "64 messages",
		dataOffer + strings.Repeat("x", 8<<10):                           "8192 bytes",
		"refusal it is full\x1b":                                         "refused: it is full",
	} {
		r := messageReader{description: kindOffer}
		var err error
		for message := range strings.SplitSeq(messages, "|") {
			if _, _, err = r.read(message); err != nil {
				break
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%.80q gives %v, and not %q", messages, err, want)
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(dataOffer + "|candidate candidate:1 1 udp 1 192.0.2.1 9 typ host|later|refusal no")
	f.Fuzz(func(t *testing.T, messages string) {
		r, counts := messageReader{description: kindOffer}, map[messageKind]int{}
		for message := range strings.SplitSeq(messages, "|") {
			kind, _, err := r.read(message)
			if err != nil {
				return
			}
			if counts[kind]++; counts[kindOffer] != 1 || counts[kindAnswer] > 0 || counts[kindCandidate] > maxCandidates {
				t.Fatalf("it has let through %v", counts)
			}
		}
	})
}
