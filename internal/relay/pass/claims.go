package pass

import (
	"encoding/json"
	"errors"
	"math"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	// Audience keeps a token that was signed for another service from being a pass.
	Audience = "lockstep-relay"

	maxSubject = 128
	// clockSkew is how far a login service's clock may be ahead of the relay's.
	clockSkew = time.Minute
)

// Claims is what a pass says. Times are seconds since 1970.
type Claims struct {
	Subject   string    `json:"sub,omitempty"` // the player, in the studio's own terms
	Audience  audiences `json:"aud"`
	Expires   float64   `json:"exp"`
	NotBefore float64   `json:"nbf,omitempty"`
	Game      string    `json:"game,omitempty"` // if set, the only game that it is good for
	Room      string    `json:"room,omitempty"` // if set, the only room
}

// audiences is read as a text or a list of them, and always written as [Audience].
type audiences struct{ jwt.ClaimStrings }

func (audiences) MarshalJSON() ([]byte, error) { return json.Marshal(Audience) }

// payload shows Claims to package jwt. jwt.RegisteredClaims would refuse a pass for the type of a claim
// that the relay never reads, such as a numeric jti.
type payload struct{ Claims }

func (p *payload) GetSubject() (string, error)            { return p.Subject, nil }
func (p *payload) GetAudience() (jwt.ClaimStrings, error) { return p.Audience.ClaimStrings, nil }
func (*payload) GetIssuer() (string, error)               { return "", nil }
func (*payload) GetIssuedAt() (*jwt.NumericDate, error)   { return nil, nil }

func (p *payload) GetExpirationTime() (*jwt.NumericDate, error) {
	if p.Expires == 0 {
		return nil, nil
	}
	return date(math.Ceil(p.Expires)), nil
}

// GetNotBefore allows for skew here, because jwt.WithLeeway would also keep an expired pass alive.
func (p *payload) GetNotBefore() (*jwt.NumericDate, error) {
	return date(p.NotBefore - clockSkew.Seconds()), nil
}

var errLongSubject = errors.New("the subject is too long")

func (p *payload) Validate() error {
	if len(p.Subject) > maxSubject {
		return errLongSubject
	}
	return nil
}

func date(seconds float64) *jwt.NumericDate {
	const farthest = 1 << 53 // a float past the range of int64 converts to anything
	return jwt.NewNumericDate(time.Unix(int64(min(max(seconds, -farthest), farthest)), 0))
}
