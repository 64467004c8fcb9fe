package pass

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// pinned was signed outside this package, with the second key.
const pinned = "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9.eyJhdWQiOlsic2hvcCIsImxvY2tzdGVwLXJlbGF5Il0sInN1YiI6ImFubiIsImV4cCI6MjAwMCwibmJmIjoxMDAwLCJnYW1lIjoibW90ZXMiLCJpYXQiOjF9.8vKJLCEzHSyxtdnrsmst7Gv-GNN1dHqPGqI7pMpx2gM"

var keys, during = Keys{[]byte("new key"), []byte("old key")}, time.Unix(1500, 0)

// released was minted by the first release, with the second key.
const released = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJhbm4iLCJhdWQiOiJsb2Nrc3RlcC1yZWxheSIsImV4cCI6MjAwMCwibmJmIjoxMDAwLCJnYW1lIjoibW90ZXMiLCJyb29tIjoiQUJDRC1FRkdIIn0.lmS1WV-6No2nWU8sI17x4wmRLk7RrSHxmgUJ2FuQesY"

var encoding = base64.RawURLEncoding

func signed(body string) string {
	text := encoding.EncodeToString([]byte(`{"alg":"HS256"}`)) + "." + encoding.EncodeToString([]byte(body))
	mac := hmac.New(sha256.New, keys[0])
	mac.Write([]byte(text))
	return text + "." + encoding.EncodeToString(mac.Sum(nil))
}

func TestPassesAreThoseOfTheFirstRelease(t *testing.T) {
	claims, err := keys.Check(released, during)
	if err != nil || claims.Subject != "ann" || claims.Game != "motes" || claims.Room != "ABCD-EFGH" {
		t.Fatalf("%+v, %v", claims, err)
	}
	if again, err := keys[1:].Sign(claims); again != released {
		t.Errorf("the same claims are signed as %q, %v", again, err)
	}
}

func TestAFreshPassIsGoodDespiteFractionsAndSkew(t *testing.T) {
	now := time.Unix(1500, 750e6)
	for nbf, want := range map[string]error{"1500.5": nil, "1500.9": nil, "1505": nil, "1560": nil, "1561": errOutOfDate, "1e300": errOutOfDate} {
		if _, err := keys.Check(signed(`{"aud":"lockstep-relay","exp":2000,"nbf":`+nbf+`}`), now); !errors.Is(err, want) {
			t.Errorf("nbf %s gives %v, and not %v", nbf, err, want)
		}
	}
}

func TestUnusualClaimsAreAccepted(t *testing.T) {
	for _, claims := range []string{`"exp":1500.5`, `"exp":1e300`, `"exp":2000,"jti":7,"iss":7,"iat":9000`} {
		if _, err := keys.Check(signed(`{"aud":"lockstep-relay",`+claims+`}`), during); err != nil {
			t.Errorf("%s gives %v", claims, err)
		}
	}
}

func TestAPassFromAnotherProgramIsGoodInItsTime(t *testing.T) {
	for seconds, good := range map[int64]bool{939: false, 940: true, 1000: true, 1999: true, 2000: false} {
		claims, err := keys.Check(pinned, time.Unix(seconds, 0))
		if (err == nil) != good || good && (claims.Subject != "ann" || claims.Game != "motes") {
			t.Errorf("at %d: %+v, %v", seconds, claims, err)
		}
	}
}

func TestForgedAndUnsoundPassesAreRefused(t *testing.T) {
	parts := strings.Split(pinned, ".")
	foreign, _ := Keys{[]byte("another")}.Sign(Claims{Expires: 2000})
	otherMethod, _ := jwt.NewWithClaims(jwt.SigningMethodHS512, &payload{Claims{Expires: 2000}}).SignedString(keys[0])
	for _, c := range [][2]string{
		{otherMethod, "not signed"}, {signed(`{"aud":"lockstep-relay","exp":2000,"sub":7}`), "malformed"}, {signed(`null`), "malformed"},
		{"", "only players with a pass"}, {"a.b", "not signed"}, {foreign, "not signed"}, {pinned + "A", "not signed"},
		{encoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".", "not signed"},
		{parts[0] + "." + encoding.EncodeToString([]byte(`{"aud":"lockstep-relay","exp":9e9}`)) + "." + parts[2], "not signed"},
		{signed(`{"aud":"shop","exp":2000}`), "malformed"}, {signed(`{"aud":"lockstep-relay"}`), "malformed"},
		{signed(`{"aud":"lockstep-relay","exp":2000,"sub":"` + strings.Repeat("x", 129) + `"}`), "malformed"},
	} {
		if _, err := keys.Check(c[0], during); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q gives %v, and not %q", c[0], err, c[1])
		}
	}
}

func TestAKeyFileHasLongKeys(t *testing.T) {
	long, path := strings.Repeat("k", minKey), filepath.Join(t.TempDir(), "keys")
	for text, count := range map[string]int{long + "\r\n" + long + "\r\n": 2, "\ufeff" + long: 1, "": 0, long + "\nshort": 0} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadKeys(path); len(got) != count || (err == nil) != (count > 0) || count > 0 && string(got[0]) != long {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`{"aud":[{},"lockstep-relay"],"exp":2000}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := (Keys{[]byte("unused key")}).Check(text, during); err == nil {
			t.Error("it passes without the key")
		}
		if claims, err := keys.Check(signed(text), during); err == nil && claims.Expires <= 1500 {
			t.Errorf("%+v passes", claims)
		}
	})
}
