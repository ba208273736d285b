package api

import (
	"cmp"
	"net/http"
	"net/http/pprof"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"longline/api/session"
	"longline/env"
	"longline/env/prose"
)

// route is one endpoint, for the router and for the OpenAPI document alike.
type route struct {
	method, path string
	name, doc    string
	handle       func(*request) error
	// query lists the parameters allowed. body and reply name schemas, or reply a media type.
	query       []string
	body, reply string
	public      bool
}

func routes() []route {
	const get, post, one = http.MethodGet, http.MethodPost, "/v1/envs/:id"
	return []route{
		{method: get, path: "/healthz", name: "health", doc: "Say that the server is up", handle: (*request).health, reply: "Health", public: true},
		{method: get, path: "/metrics", name: "metrics", doc: "Prometheus metrics", handle: (*request).scrape, reply: "text/plain"},
		{method: get, path: "/openapi.json", name: "openapi", doc: "This document", handle: (*request).openAPI, reply: "application/json"},
		{method: get, path: "/v1/games", name: "games", doc: "List the games, their default configs and their bots", handle: (*request).games, reply: "Games"},
		{method: post, path: "/v1/networks", name: "upload", doc: "Make a bot of a network's safetensors file", handle: (*request).upload, body: "application/octet-stream", reply: "Network"},
		{method: post, path: "/v1/envs", name: "create", doc: "Make a session of dealt envs", handle: (*request).create, body: "Create", reply: "Session"},
		{method: get, path: "/v1/envs", name: "list", doc: "List the sessions", handle: (*request).list, reply: "Sessions"},
		{method: get, path: one, name: "describe", doc: "Describe a session", handle: (*request).describe, query: []string{"passive"}, reply: "Session"},
		{method: http.MethodDelete, path: one, name: "delete", doc: "End a session", handle: (*request).remove},
		{method: post, path: one + "/fork", name: "fork", doc: "Make a session of copies of this one's envs", handle: (*request).fork, query: []string{"seq", "spec"}, body: "Fork", reply: "Session"},
		{method: post, path: one + "/reset", name: "reset", doc: "Deal new games", handle: (*request).reset, query: []string{"mask"}, body: "Reset", reply: "Frame"},
		{method: post, path: one + "/step", name: "step", doc: "Take one action in each env", handle: (*request).step, query: []string{"mask"}, body: "Step", reply: "Frame"},
		{method: post, path: one + "/guests", name: "answer", doc: "Give the guests' actions, and go on", handle: (*request).answer, query: []string{"mask"}, body: "Answer", reply: "Frame"},
		{method: post, path: one + "/rollout", name: "rollout", doc: "Have a bot or a network play many steps of every env", handle: (*request).rollout, body: "Roll", reply: "Rollout"},
		{method: get, path: one + "/observe", name: "observe", doc: "Get the current frame, or one seat's view", handle: (*request).observe, query: []string{"player", "mask", "seq", "passive"}, reply: "Frame"},
		{method: get, path: one + "/suggest", name: "suggest", doc: "Ask what a bot would do", handle: (*request).suggest, query: []string{"bot", "probabilities", "seq", "passive"}, reply: "Actions"},
		{method: get, path: one + "/analyze", name: "analyze", doc: "Ask how a bot, a network or a search rates each position and action", handle: (*request).analyze, query: []string{"bot", "seq", "passive"}, reply: "Analysis"},
		{method: get, path: one + "/menu", name: "menu", doc: "Get the features and choices that a game prepares for networks", handle: (*request).menu, query: []string{"seq", "passive"}, reply: "Offer"},
		{method: get, path: one + "/events", name: "events", doc: "Get what a seat has seen of one env's episode, in words", handle: (*request).events, query: []string{"env", "player", "since", "seq", "passive"}, reply: "Story"},
		{method: get, path: one + "/render", name: "render", doc: "Draw one env as a seat sees it", handle: (*request).render, query: []string{"env", "player", "format", "seq", "passive"}, reply: "text/plain image/svg+xml image/png"},
		{method: get, path: one + "/snapshot", name: "snapshot", doc: "Get bytes that recreate the session on any server", handle: (*request).snapshot, query: []string{"seq", "passive"}, reply: "Snapshot"},
		{method: get, path: one + "/transcripts", name: "transcripts", doc: "Get the last recorded games as JSON lines", handle: (*request).transcripts, query: []string{"seq", "passive"}, reply: "text/plain " + jsonLines},
	}
}

// routes are all that a server of this config has.
func (c *Config) routes() []route {
	all := append(routes(), viewerRoutes()...)
	if c.Links {
		all = append(all, linkRoute, watchRoute)
	}
	if c.Pprof {
		all = append(all, route{method: http.MethodGet, path: "/debug/pprof/*name", name: "pprof", handle: (*request).profile, query: []string{"seconds", "debug", "gc"}})
	}
	return all
}

func (s *Server) router(routes []route) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.HandleMethodNotAllowed, router.RedirectTrailingSlash, router.ForwardedByClientIP = true, false, false
	for _, rt := range routes {
		router.Handle(rt.method, rt.path, s.handler(rt))
		if rt.method == http.MethodGet {
			router.HEAD(rt.path, s.handler(rt))
		}
	}
	router.NoRoute(s.handler(route{name: "unknown", handle: func(r *request) error {
		return env.Errorf(unknownRoute, "there is no route %s: /openapi.json lists them", prose.Quote(r.Request.URL.Path))
	}}))
	router.NoMethod(s.handler(route{name: "unknown", handle: func(r *request) error {
		return env.Errorf(methodNotAllowed, "%s takes %s, not %s", prose.Quote(r.Request.URL.Path), r.Writer.Header().Get("Allow"), prose.Quote(r.Request.Method))
	}}))
	return router
}

// handler wraps a route in all that every request needs: guards, errors, metrics.
func (s *Server) handler(rt route) gin.HandlerFunc {
	seconds := s.metrics.requestSeconds.WithLabelValues(rt.name)
	return func(c *gin.Context) {
		start, r := time.Now(), s.newRequest(c)
		defer func() {
			if cause := recover(); cause != nil {
				r.fail(r.contain(cause, rt.name))
			}
			r.release()
			s.metrics.sentBytes.Add(float64(max(c.Writer.Size(), 0)))
			seconds.Observe(time.Since(start).Seconds())
		}()
		err := cmp.Or(r.checkDescriptors(), r.guard(rt.public))
		if err == nil && rt.name != "unknown" && !rt.public {
			err = r.readQuery(rt.query)
		}
		if err == nil && strings.Contains(rt.path, ":id") {
			err = r.findSession()
		}
		if err == nil {
			err = rt.handle(r)
		}
		if err != nil {
			r.fail(err)
		}
	}
}

// contain logs a panic, ends the session that it may have left half stepped, and returns what the client is told.
func (r *request) contain(cause any, where string) error {
	s := r.server
	s.metrics.panics.Inc()
	id := ""
	if r.call.Reached {
		id = r.session.ID
		s.sessions.End(r.session, env.Errorf(session.Failed, "session %s was ended by a fault of the server, which its log describes", id))
	}
	s.log.Error("panic", "route", where, "session", id, "cause", cause, "stack", string(debug.Stack()))
	return env.Errorf(env.Internal, "the server hit a fault of its own and logged it; other sessions are unharmed")
}

type health struct {
	Status        string `json:"status"`
	Version       string `json:"version"`
	Protocol      string `json:"protocol"`
	TokenRequired bool   `json:"token_required"`
}

func (r *request) health() error {
	return r.send(http.StatusOK, health{"ok", Version, protocol, r.server.config.Token != ""})
}

func (r *request) profile() error {
	switch r.Param("name") {
	case "/profile":
		pprof.Profile(r.Writer, r.Request)
	case "/trace":
		pprof.Trace(r.Writer, r.Request)
	default:
		pprof.Index(r.Writer, r.Request)
	}
	return nil
}
