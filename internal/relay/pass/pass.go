// Package pass signs and checks the passes with which a studio lets players in.
// A pass is a JSON Web Token signed with HS256, so that a login service in any language can make one.
package pass

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	// Audience keeps a token that was signed for another service from being a pass.
	Audience = "lockstep-relay"

	minKey     = 32
	maxSubject = 128
)

// Claims is what a pass says.
type Claims struct {
	Subject   string  `json:"sub,omitempty"` // the player, in the studio's own terms
	Audience  any     `json:"aud"`           // a text, or a list of them
	Expires   float64 `json:"exp"`
	NotBefore float64 `json:"nbf,omitempty"`
	Game      string  `json:"game,omitempty"` // if set, the only game that it is good for
	Room      string  `json:"room,omitempty"` // if set, the only room
}

// Keys are the secrets that passes are signed with. There are several while one replaces another.
type Keys [][]byte

// ReadKeys reads a file with a key on each line.
func ReadKeys(path string) (Keys, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	keys := Keys(bytes.Fields(bytes.TrimPrefix(text, []byte("\ufeff"))))
	if len(keys) == 0 || slices.ContainsFunc(keys, func(key []byte) bool { return len(key) < minKey }) {
		return nil, fmt.Errorf("%s must have one key a line, each of at least %d bytes; make one with: openssl rand -hex 32", path, minKey)
	}
	return keys, nil
}

var encoding = base64.RawURLEncoding.Strict()

func signature(key []byte, signed string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(signed))
	return encoding.EncodeToString(mac.Sum(nil))
}

// Sign makes a pass with the first key.
func (k Keys) Sign(claims Claims) (string, error) {
	claims.Audience = Audience
	body, err := json.Marshal(claims)
	signed := encoding.EncodeToString([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encoding.EncodeToString(body)
	return signed + "." + signature(k[0], signed), err
}

// Check returns the claims of a pass that is good now. It parses nothing before the signature has passed,
// and never reads the header, so a token cannot choose its own algorithm.
func (k Keys) Check(token string, now time.Time) (claims Claims, err error) {
	if token == "" {
		return claims, errors.New("this relay admits only players with a pass; sign in, and put the pass in the Config")
	}
	parts := strings.SplitN(token, ".", 3)
	if len(parts) < 3 || !slices.ContainsFunc(k, func(key []byte) bool {
		return hmac.Equal([]byte(parts[2]), []byte(signature(key, parts[0]+"."+parts[1])))
	}) {
		return claims, errors.New("the pass is not signed with this relay's key; sign in again")
	}
	body, err := encoding.DecodeString(parts[1])
	if err == nil {
		err = json.Unmarshal(body, &claims)
	}
	audiences, _ := claims.Audience.([]any)
	switch seconds := float64(now.Unix()); {
	case err != nil || len(claims.Subject) > maxSubject || claims.Expires == 0 || !slices.Contains(append(audiences, claims.Audience), any(Audience)):
		return Claims{}, fmt.Errorf("the pass is malformed; it needs aud %q, exp, and a sub of at most %d bytes", Audience, maxSubject)
	case seconds >= claims.Expires || seconds < claims.NotBefore:
		return Claims{}, errors.New("the pass has expired, or is not valid yet; sign in again")
	}
	return claims, nil
}
