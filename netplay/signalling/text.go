package signalling

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// A pasted text is a label, a full stop, and the call's ID and message in zlib and base64. zlib's checksum catches a cut or a typo.
const (
	labelRequest = "lockstep-request-1"
	labelReply   = "lockstep-reply-1"

	maxText = 4 * MaxMessageSize // leaves room for line breaks
)

// callID ties a reply to its request.
type callID [8]byte

// Chat programs take the hyphens and underscores of the URL alphabet for formatting.
var alphabet = base64.RawStdEncoding

var errDamaged = errors.New("signalling: the text is cut short or altered; copy all of it again")

func encodeText(label string, id callID, message string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(append(id[:], message...)) // a Buffer takes everything
	_ = w.Close()
	return label + "." + alphabet.EncodeToString(packed.Bytes())
}

func decodeText(label, text string) (id callID, message string, err error) {
	if len(text) > maxText {
		return id, "", fmt.Errorf("signalling: the text has %d bytes, and the most is %d; paste only what the other player's game showed", len(text), maxText)
	}
	found, body, _ := strings.Cut(strings.Map(dropDecoration, text), ".")
	switch found {
	case label:
	case labelRequest:
		return id, "", errors.New("signalling: this is a guest's request; give it to the host, and paste the host's reply here")
	case labelReply:
		return id, "", errors.New("signalling: this is a host's reply; give it to the guest, and paste a guest's request here")
	default:
		return id, "", fmt.Errorf("signalling: the text does not start with %s; copy all of it, and check that both games have the same release", label)
	}
	r, err := zlib.NewReader(base64.NewDecoder(alphabet, strings.NewReader(strings.TrimRight(body, "."))))
	if err != nil {
		return id, "", errDamaged
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(len(id))+MaxMessageSize+1))
	if err != nil || len(data) <= len(id) || len(data) > len(id)+MaxMessageSize {
		return id, "", errDamaged
	}
	return callID(data), string(data[len(id):]), nil
}

// dropDecoration removes what mail and chat add to a long word: breaks, invisible marks and quotes.
func dropDecoration(r rune) rune {
	if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) || r == '`' || r == '>' {
		return -1
	}
	return r
}
