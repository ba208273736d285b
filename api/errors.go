package api

import (
	"context"
	"errors"
	"net/http"

	"longline/env"
)

// The codes of errors that only a server has.
const (
	unauthorized     env.Code = "unauthorized"
	forbiddenOrigin  env.Code = "forbidden_origin"
	unknownRoute     env.Code = "unknown_route"
	unknownSession   env.Code = "unknown_session"
	methodNotAllowed env.Code = "method_not_allowed"
	timeout          env.Code = "timeout"
	seqConflict      env.Code = "seq_conflict"
	serverBehind     env.Code = "server_behind"
	keyConflict      env.Code = "idempotency_conflict"
	sessionExpired   env.Code = "session_expired"
	sessionFailed    env.Code = "session_failed"
	internal         env.Code = "internal"
)

// statuses is the closed set of codes.
var statuses = map[env.Code]int{
	env.InvalidRequest:    http.StatusBadRequest,
	env.InvalidConfig:     http.StatusBadRequest,
	env.InvalidAction:     http.StatusBadRequest,
	env.InvalidSnapshot:   http.StatusBadRequest,
	env.InvalidTranscript: http.StatusBadRequest,
	env.UnknownGame:       http.StatusBadRequest,
	env.UnknownBot:        http.StatusBadRequest,
	unauthorized:          http.StatusUnauthorized,
	forbiddenOrigin:       http.StatusForbidden,
	unknownRoute:          http.StatusNotFound,
	unknownSession:        http.StatusNotFound,
	methodNotAllowed:      http.StatusMethodNotAllowed,
	timeout:               http.StatusRequestTimeout,
	seqConflict:           http.StatusConflict,
	serverBehind:          http.StatusConflict,
	keyConflict:           http.StatusConflict,
	sessionExpired:        http.StatusGone,
	sessionFailed:         http.StatusGone,
	env.LimitExceeded:     http.StatusRequestEntityTooLarge,
	env.IllegalAction:     http.StatusUnprocessableEntity,
	internal:              http.StatusInternalServerError,
}

type errorReply struct {
	Error *env.Error `json:"error"`
}

// fail answers with an error. One that has no code is the request's fault.
func (r *request) fail(err error) {
	if errors.Is(err, context.Canceled) {
		err = env.Errorf(timeout, "the client went away, and nothing was changed")
	}
	coded, _ := errors.AsType[*env.Error](env.WithCode(env.InvalidRequest, err))
	r.server.metrics.errors.WithLabelValues(string(coded.Code)).Inc()
	if !r.Writer.Written() {
		_ = r.send(statuses[coded.Code], errorReply{coded}) // two strings always encode
	}
}
