package api

import (
	"cmp"
	"io/fs"
	"net/http"
	"path"

	"longline/api/session"
	"longline/api/viewer"
	"longline/encoding/config"
	"longline/encoding/transcript"
	"longline/env"
	"longline/env/batch"
	"longline/env/bot"
	"longline/env/replay"
)

// The routes under /viewer are the page's own, and may change with it.

// watchingRoutes are those that only watch: the page's files, which need no token, and what it shows.
func watchingRoutes() []route {
	routes := []route{
		{method: http.MethodGet, path: "/viewer/about", name: "viewer", handle: (*request).about, public: true},
		{method: http.MethodGet, path: "/viewer/envs/:id/scene", name: "scene", handle: (*request).scene, query: []string{"env", "player", "passive"}},
	}
	names, _ := fs.Glob(viewer.Files, "*") // the pattern is valid
	for _, name := range names {
		rt := route{method: http.MethodGet, path: "/viewer/" + name, name: "viewer", public: true, handle: func(r *request) error {
			data, err := viewer.Files.ReadFile(name)
			if err == nil {
				r.Header("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
				r.sendBytes(http.StatusOK, viewer.MediaTypes[path.Ext(name)], data)
			}
			return err
		}}
		if name == "index.html" {
			rt.path = "/"
		}
		routes = append(routes, rt)
	}
	return routes
}

func viewerRoutes() []route {
	return append(watchingRoutes(), []route{
		{method: http.MethodGet, path: "/viewer/envs/:id/bots", name: "viewer", handle: (*request).fittingBots},
		{method: http.MethodGet, path: "/viewer/envs/:id/hint", name: "analyze", handle: (*request).hint, query: []string{"bot", "seq"}},
		{method: http.MethodPost, path: "/viewer/rules", name: "viewer", handle: (*request).rules},
		{method: http.MethodPost, path: "/viewer/envs/:id/undo", name: "undo", handle: (*request).undo, query: []string{"seq"}},
		{method: http.MethodPost, path: "/viewer/replay", name: "scene", handle: (*request).replayScene, query: []string{"move", "player"}},
		{method: http.MethodPost, path: "/viewer/config", name: "read", handle: (*request).readConfigFile, query: []string{"game"}},
		{method: http.MethodPost, path: "/viewer/transcripts", name: "read", handle: (*request).readTranscriptFile},
	}...)
}

func (r *request) about() error {
	return r.send(http.StatusOK, map[string]bool{"watch_only": r.server.watchOnly})
}

func (r *request) scene() error {
	i, envErr := r.index("env", r.session.Options.NumEnvs)
	seat, seatErr := r.index("player", r.session.Game.Players)
	if err := cmp.Or(envErr, seatErr); err != nil {
		return err
	}
	told, err := r.session.Story(&r.job, &r.call, max(i, 0), seat, 0)
	if err != nil {
		return err
	}
	scene := viewer.NewScene(told.Match, told.Match.Rewind(told.Seat), told.Seat, told.Story, told.Ended)
	scene.Seq = told.Seq
	return r.send(http.StatusOK, scene)
}

// fittingBots lists those that can play the session's config.
func (r *request) fittingBots() error {
	g, resources, names := r.session.Game, r.server.sessions.Limits.Bots, []string{}
	for _, name := range bot.Names(bot.Kinds(g, resources)) {
		if _, err := bot.New(g, name, resources); err == nil {
			names = append(names, name)
		}
	}
	return r.send(http.StatusOK, names)
}

// hint advises the seat to move in the session's first env.
func (r *request) hint() error {
	player, err := bot.New(r.session.Game, r.query.Get("bot"), r.server.sessions.Limits.Bots)
	if err != nil {
		return err
	}
	told, err := r.session.Story(&r.job, &r.call, 0, env.Nobody, 0)
	if err != nil {
		return err
	}
	if told.Ended || told.Match.Seat != told.Seat {
		return env.Errorf(env.InvalidRequest, "there is no move to make")
	}
	r.call.Seq, r.call.HasSeq = told.Seq, true // both must be of one position
	analysis, err := r.session.Analyze(&r.job, &r.call, player, batch.WithValues)
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, viewer.NewHint(told.Match, player, &analysis))
}

// rules answers with those of the game and config in the body.
func (r *request) rules() error {
	var asked struct {
		Game   string `json:"game"`
		Config any    `json:"config"`
	}
	body, err := r.readBody(r.server.config.MaxBody, "")
	if err == nil {
		_, err = r.bind(body, &asked)
	}
	if err != nil {
		return err
	}
	g, err := config.Game(asked.Game, asked.Config)
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, map[string]string{"rules": g.Rules})
}

func (r *request) undo() error {
	return r.sendFrame(func(reply session.Reply) error { return r.session.Undo(&r.job, &r.call, reply) })
}

// replayScene shows the transcript in the body after so many moves, and makes no session.
func (r *request) replayScene() error {
	body, err := r.readBody(r.server.config.MaxBody, "")
	if err != nil {
		return err
	}
	tree, err := r.decode(body)
	if err != nil {
		return err
	}
	t, err := transcript.Bind(tree)
	if err != nil {
		return err
	}
	g, err := config.Game(t.Game, t.Config)
	if err != nil {
		return err
	}
	move, moveErr := r.index("move", len(t.Moves)+1)
	seat, seatErr := r.index("player", g.Players)
	played, err := replay.New(g, t)
	if err = cmp.Or(moveErr, seatErr, err); err == nil {
		err = played.Seek(move, nil)
	}
	if err != nil {
		return err
	}
	if seat == env.Nobody {
		seat = max(played.Seat, 0)
	}
	story := batch.Story{Events: g.Tell(played.Events(), seat)}
	ended := played.Over() || move == len(t.Moves) && t.End == env.Forfeit.String()
	return r.send(http.StatusOK, viewer.NewScene(played.Match, played.Rewind(env.Nobody), seat, story, ended))
}
