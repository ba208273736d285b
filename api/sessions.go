package api

import (
	"fmt"
	"net/http"
	"strconv"

	"longline/api/session"
	"longline/env"
	"longline/env/batch"
	"longline/env/prose"
)

type sessionInfo struct {
	ID      string `json:"id"`
	Name    string `json:"name,omitempty"`
	Game    string `json:"game"`
	Players int    `json:"players"`
	batch.Options
	Seq         uint64    `json:"seq"`
	Steps       uint64    `json:"steps" doc:"the caller's steps since this server got the session"`
	IdleSeconds float64   `json:"idle_seconds"`
	Spec        *env.Spec `json:"spec,omitempty" doc:"left out of lists"`
	Warnings    []string  `json:"warnings,omitempty" doc:"what its config asks for that has no effect"`
}

// describe takes no lock, so it answers while the session is busy.
func describe(s *session.Session, withSpec bool) sessionInfo {
	info := sessionInfo{s.ID, s.Name, s.Game.Game, s.Game.Players, s.Options, s.Seq(), s.Steps(), s.Idle().Seconds(), nil, s.Game.Warnings}
	if withSpec {
		info.Spec = &s.Game.Spec
	}
	return info
}

type sessionList struct {
	Envs []sessionInfo `json:"envs"`
}

func (r *request) list() error {
	list := sessionList{[]sessionInfo{}}
	for _, s := range r.server.sessions.All() {
		list.Envs = append(list.Envs, describe(s, false))
	}
	return r.send(http.StatusOK, list)
}

func (r *request) describe() error {
	defer r.session.Use(&r.call)
	return r.send(http.StatusOK, describe(r.session, true))
}

func (r *request) remove() error {
	r.server.sessions.End(r.session, nil)
	r.Status(http.StatusNoContent)
	return nil
}

// findSession reads the route's id, and the seq in its query.
func (r *request) findSession() (err error) {
	if r.session, err = r.server.sessions.Get(r.Param("id")); err != nil {
		return err
	}
	passive, err := r.choice("passive", "false", "true")
	if err != nil {
		return err
	}
	r.call.Passive = passive == "true"
	if text := r.query.Get("seq"); text != "" {
		r.call.HasSeq = true
		if r.call.Seq, err = strconv.ParseUint(text, 10, 64); err != nil {
			return fmt.Errorf("seq is %s, but must be a whole number from 0 up", prose.Quote(text))
		}
	}
	return nil
}
