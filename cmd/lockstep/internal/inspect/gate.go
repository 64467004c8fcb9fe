package inspect

import (
	"crypto/subtle"
	"net/http"
	"strconv"
	"strings"
)

// Gate lets through only the requests of the page that was opened at the printed address.
// The token is the first part of the path, so the page's relative addresses carry it, and no cookie goes to other ports.
type Gate struct {
	Port  int
	Token string
	Next  http.Handler
}

// Address is where the page is.
func (g Gate) Address() string {
	return "http://127.0.0.1:" + strconv.Itoa(g.Port) + "/" + g.Token + "/"
}

func (g Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
			"base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
		"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	port, origin, site := ":"+strconv.Itoa(g.Port), r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	isLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate"
	switch {
	case r.Host != "127.0.0.1"+port && r.Host != "localhost"+port: // another name that leads here is DNS rebinding
		http.Error(w, "This host name is refused. Open the address that lockstep inspect printed.", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host || (site == "cross-site" || site == "same-site") && !isLink:
		http.Error(w, "Requests from other pages are refused.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(g.Token)) != 1:
		http.Error(w, "The token is missing or out of date. Open the whole address that lockstep inspect printed.", http.StatusForbidden)
	case !hasSlash:
		http.Redirect(w, r, "/"+g.Token+"/", http.StatusFound)
	default:
		http.StripPrefix("/"+g.Token, g.Next).ServeHTTP(w, r)
	}
}
