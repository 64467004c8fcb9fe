package pass

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// pinned was signed outside this package, with the second key.
const pinned = "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9.eyJhdWQiOlsic2hvcCIsImxvY2tzdGVwLXJlbGF5Il0sInN1YiI6ImFubiIsImV4cCI6MjAwMCwibmJmIjoxMDAwLCJnYW1lIjoibW90ZXMiLCJpYXQiOjF9.8vKJLCEzHSyxtdnrsmst7Gv-GNN1dHqPGqI7pMpx2gM"

var keys, during = Keys{[]byte("new key"), []byte("old key")}, time.Unix(1500, 0)

func signed(body string) string {
	text := "e30." + encoding.EncodeToString([]byte(body))
	return text + "." + signature(keys[0], text)
}

func TestAPassFromAnotherProgramIsGoodInItsTime(t *testing.T) {
	for seconds, good := range map[int64]bool{999: false, 1000: true, 1999: true, 2000: false} {
		claims, err := keys.Check(pinned, time.Unix(seconds, 0))
		if (err == nil) != good || good && (claims.Subject != "ann" || claims.Game != "motes") {
			t.Errorf("at %d: %+v, %v", seconds, claims, err)
		}
	}
}

func TestForgedAndUnsoundPassesAreRefused(t *testing.T) {
	parts := strings.Split(pinned, ".")
	foreign, _ := Keys{[]byte("another")}.Sign(Claims{Expires: 2000})
	for _, c := range [][2]string{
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
