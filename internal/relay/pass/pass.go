// Package pass signs and checks the passes with which a studio lets players in.
// A pass is a JSON Web Token signed with HS256, so that a login service in any language can make one.
package pass

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const minKey = 32

var (
	errMissing   = errors.New("this relay admits only players with a pass; sign in, and put the pass in the Config")
	errUnsigned  = errors.New("the pass is not signed with this relay's key; sign in again")
	errMalformed = fmt.Errorf("the pass is malformed; it needs aud %q, exp, and a sub of at most %d bytes", Audience, maxSubject)
	errOutOfDate = errors.New("the pass has expired, or is not valid yet; sign in again")
)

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

// Sign makes a pass with the first key.
func (k Keys) Sign(claims Claims) (string, error) {
	return jwt.NewWithClaims(jwt.SigningMethodHS256, &payload{claims}).SignedString(k[0])
}

// Check returns the claims of a pass that is good now. Only HS256 is accepted, so a token cannot choose its own algorithm.
func (k Keys) Check(token string, now time.Time) (Claims, error) {
	if token == "" {
		return Claims{}, errMissing
	}
	var set jwt.VerificationKeySet
	for _, key := range k {
		set.Keys = append(set.Keys, key)
	}
	var p payload
	_, err := jwt.ParseWithClaims(token, &p, func(*jwt.Token) (any, error) { return set, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithStrictDecoding(),
		jwt.WithAudience(Audience), jwt.WithExpirationRequired(), jwt.WithTimeFunc(func() time.Time { return now }))
	if err != nil {
		return Claims{}, explain(err)
	}
	return p.Claims, nil
}

// explain turns an error of package jwt into advice for the player.
func explain(err error) error {
	is := func(target error) bool { return errors.Is(err, target) }
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case wrongType, is(jwt.ErrInvalidType), is(jwt.ErrTokenRequiredClaimMissing), is(jwt.ErrTokenInvalidAudience), is(errLongSubject):
		return errMalformed
	case is(jwt.ErrTokenExpired), is(jwt.ErrTokenNotValidYet):
		return errOutOfDate
	}
	return errUnsigned
}
