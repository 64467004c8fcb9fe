package inspect

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheGateLetsInOnlyThePrintedPage(t *testing.T) {
	gate := Gate{Port: 7000, Token: "KEY", Next: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "inside "+r.URL.Path) })}
	for _, c := range []struct {
		method, address string
		headers         map[string]string
		want            string
	}{
		{"GET", gate.Address(), nil, "inside /"},
		{"GET", gate.Address(), map[string]string{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, "inside /"},
		{"POST", "http://localhost:7000/KEY/api/save", map[string]string{"Origin": "http://localhost:7000"}, "inside /api/save"},
		{"GET", "http://127.0.0.1:7000/KEY", nil, `href="/KEY/"`},
		{"GET", "http://127.0.0.1:7000/", nil, "token is missing"},
		{"GET", "http://127.0.0.1:7000/KEYS/", nil, "token is missing"},
		{"POST", "http://127.0.0.1:7000/api/status", nil, "token is missing"},
		{"GET", "http://rebound.example:7000/KEY/", nil, "host name is refused"},
		{"GET", "http://127.0.0.1:7001/KEY/", nil, "host name is refused"},
		{"POST", gate.Address() + "api/save", map[string]string{"Origin": "http://127.0.0.1:7001"}, "other pages"},
		{"POST", gate.Address() + "api/save", map[string]string{"Origin": "null"}, "other pages"},
		{"GET", gate.Address() + "page.js", map[string]string{"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"}, "other pages"},
	} {
		request, response := httptest.NewRequest(c.method, c.address, nil), httptest.NewRecorder()
		for name, value := range c.headers {
			request.Header.Set(name, value)
		}
		gate.ServeHTTP(response, request)
		if !strings.Contains(response.Body.String(), c.want) || !strings.Contains(response.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s %s with %v gives %d %q, want %q", c.method, c.address, c.headers, response.Code, response.Body, c.want)
		}
	}
}
