package wire

import (
	"crypto/rand"
	"fmt"
	"strings"
	"unicode"
)

// Code names a room, as in 7KQ2-M9XD. It holds 40 random bits.
type Code string

const (
	// alphabet leaves out the letters that are read as digits, and U, which spells the most unlucky words.
	alphabet   = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength = 8
)

var lookalikes = map[rune]rune{'O': '0', 'I': '1', 'L': '1'}

// NewCode returns a random Code.
func NewCode() Code {
	var letters [codeLength]byte
	_, _ = rand.Read(letters[:]) // it cannot fail
	for i, b := range letters {
		letters[i] = alphabet[int(b)%len(alphabet)]
	}
	return hyphenate(string(letters[:]))
}

// ParseCode reads a code as a person types it: in either case, with any spaces and hyphens, and with O for 0 or I for 1.
func ParseCode(text string) (Code, error) {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) {
			return -1
		}
		if digit, ok := lookalikes[unicode.ToUpper(r)]; ok {
			return digit
		}
		return unicode.ToUpper(r)
	}, text)
	if len(letters) != codeLength || strings.Trim(letters, alphabet) != "" {
		return "", fmt.Errorf("%.24q is not a room code; one has %d letters and digits, as in 7KQ2-M9XD", text, codeLength)
	}
	return hyphenate(letters), nil
}

func hyphenate(letters string) Code {
	return Code(letters[:codeLength/2] + "-" + letters[codeLength/2:])
}
