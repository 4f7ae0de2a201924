package https

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

func redirect(publicURL string, port int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := url.URL{Host: r.Host}
		site := cmp.Or(strings.TrimSuffix(publicURL, "/"), siteAt(asked.Hostname(), port))
		http.Redirect(w, r, site+r.URL.RequestURI(), http.StatusPermanentRedirect)
	})
}

func siteAt(host string, port int) string {
	return "https://" + strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(port)), ":443")
}
