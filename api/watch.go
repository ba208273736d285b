package api

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"slices"
)

// watchRoute is private to the Python package, whose own server no browser can reach.
var watchRoute = route{method: http.MethodPost, path: "/viewer/watch", name: "viewer", handle: (*request).watch}

type watchPage struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

func (r *request) watch() error {
	page, err := r.server.watchPage()
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, page)
}

// openWatchPage serves the same sessions on loopback until the process ends, under a new token, with only the routes that watch.
func (s *Server) openWatchPage() (watchPage, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return watchPage{}, err
	}
	watcher := &Server{config: s.config, log: s.log, metrics: s.metrics, sessions: s.sessions, watchOnly: true}
	watcher.config.Token, watcher.config.LocalOnly = rand.Text(), true
	list := slices.DeleteFunc(routes(), func(rt route) bool { return rt.name != "list" && rt.name != "health" })
	watcher.Handler = watcher.router(append(list, watchingRoutes()...))
	go func() {
		s.log.Error("the page for watching has stopped", "error", watcher.httpServer().Serve(listener))
	}()
	return watchPage{"http://" + listener.Addr().String(), watcher.config.Token}, nil
}
