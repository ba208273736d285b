// Package dial reaches a server by any address that "longline serve" prints.
package dial

import (
	"context"
	"net"
	"net/http"
	"strings"
)

// Transport returns the way to a server at a URL, at HOST:PORT or at unix:PATH, and its base URL.
func Transport(address string) (*http.Transport, string) {
	if path, ok := strings.CutPrefix(address, "unix:"); ok {
		return &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", path)
		}}, "http://localhost"
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	return &http.Transport{}, strings.TrimRight(address, "/")
}
