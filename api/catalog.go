package api

import (
	"net/http"
	"reflect"
	"sync"

	"longline/encoding"
	"longline/env"
	"longline/env/batch"
	"longline/env/games"
)

// GameInfo describes a game as it is by default.
type GameInfo struct {
	Name    string        `json:"name"`
	Summary string        `json:"summary"`
	Config  any           `json:"config"`
	Schema  any           `json:"config_schema" doc:"the JSON Schema of its config"`
	Bots    []string      `json:"bots"`
	BotInfo []env.BotKind `json:"bot_info"`
	Spec    *env.Spec     `json:"spec"`
}

// DescribeGame describes a game with a decoded config, which may be nil.
func DescribeGame(name string, config any) (GameInfo, error) {
	g, err := encoding.NewGame(name, config)
	if err != nil {
		return GameInfo{}, err
	}
	entry, err := games.Find(name)
	return GameInfo{g.Game, entry.Summary, g.Config, schemaOf(reflect.TypeOf(g.Config), "", true), g.BotNames(), g.Bots, &g.Spec}, err
}

// GameList is the reply of /v1/games.
type GameList struct {
	Games []GameInfo `json:"games"`
}

// ListGames describes every game.
var ListGames = sync.OnceValues(func() (list GameList, err error) {
	for _, name := range games.Names() {
		info, err := DescribeGame(name, nil)
		if err != nil {
			return list, env.WithCode(internal, err)
		}
		list.Games = append(list.Games, info)
	}
	return list, nil
})

func (r *request) games() error {
	list, err := ListGames()
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, list)
}

type sessionInfo struct {
	ID      string `json:"id"`
	Game    string `json:"game"`
	Players int    `json:"players"`
	batch.Options
	Seq         uint64    `json:"seq"`
	Steps       uint64    `json:"steps" doc:"the caller's steps since this server got the session"`
	IdleSeconds float64   `json:"idle_seconds"`
	Spec        *env.Spec `json:"spec,omitempty" doc:"left out of lists"`
}

// describe takes no lock, so it answers while the session is busy.
func describe(s *session, withSpec bool) sessionInfo {
	g := s.batch.Game
	info := sessionInfo{s.id, g.Game, g.Players, s.batch.Options, s.seq.Load(), s.steps.Load(), max(s.idle().Seconds(), 0), nil}
	if withSpec {
		info.Spec = &g.Spec
	}
	return info
}

type sessionList struct {
	Envs []sessionInfo `json:"envs"`
}

func (r *request) list() error {
	list := sessionList{[]sessionInfo{}}
	for _, s := range r.server.sessions.all() {
		list.Envs = append(list.Envs, describe(s, false))
	}
	return r.send(http.StatusOK, list)
}

func (r *request) describe() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	defer s.touch()
	return r.send(http.StatusOK, describe(s, true))
}

func (r *request) remove() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	r.server.sessions.remove(s, nil)
	r.Status(http.StatusNoContent)
	return nil
}
