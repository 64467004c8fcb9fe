package turn

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	// allocateLife is how long a credential can make allocations. A call makes them in its first seconds.
	allocateLife = time.Minute
	// renewLife is how long it can keep those. WebRTC cannot change a credential without making the connection anew.
	renewLife = 12 * time.Hour
)

// signer makes and checks credentials, and keeps none. A name is the time of issue, a colon and a random text.
type signer struct{ key []byte }

func newSigner() signer { return signer{[]byte(rand.Text())} }

func (s signer) issue(now time.Time) (name, password string) {
	name = fmt.Sprintf("%d:%s", now.Unix(), rand.Text())
	return name, s.sign(name)
}

func (s signer) sign(name string) string {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(name))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// password returns the one that goes with a name, unless that has expired.
func (s signer) password(name string, allocating bool, now time.Time) (password string, ok bool) {
	stamp, _, _ := strings.Cut(name, ":")
	issued, err := strconv.ParseInt(stamp, 10, 64)
	life := renewLife
	if allocating {
		life = allocateLife
	}
	if err != nil || now.Sub(time.Unix(issued, 0)).Abs() > life {
		return "", false
	}
	return s.sign(name), true
}
