package api

import (
	"context"
	"errors"
	"net/http"

	"longline/api/session"
	"longline/env"
)

// The codes of errors that only HTTP has.
const (
	unauthorized     env.Code = "unauthorized"
	forbiddenOrigin  env.Code = "forbidden_origin"
	unknownRoute     env.Code = "unknown_route"
	methodNotAllowed env.Code = "method_not_allowed"
	timeout          env.Code = "timeout"
	compressedBody   env.Code = "unsupported_encoding"
)

// statuses is the closed set of codes.
var statuses = map[env.Code]int{
	env.InvalidRequest:    http.StatusBadRequest,
	env.InvalidConfig:     http.StatusBadRequest,
	env.InvalidAction:     http.StatusBadRequest,
	env.InvalidSnapshot:   http.StatusBadRequest,
	env.InvalidTranscript: http.StatusBadRequest,
	env.InvalidNetwork:    http.StatusBadRequest,
	env.UnknownGame:       http.StatusBadRequest,
	env.UnknownBot:        http.StatusBadRequest,
	unauthorized:          http.StatusUnauthorized,
	forbiddenOrigin:       http.StatusForbidden,
	unknownRoute:          http.StatusNotFound,
	session.Unknown:       http.StatusNotFound,
	methodNotAllowed:      http.StatusMethodNotAllowed,
	timeout:               http.StatusRequestTimeout,
	session.SeqConflict:   http.StatusConflict,
	session.Behind:        http.StatusConflict,
	session.KeyConflict:   http.StatusConflict,
	session.Expired:       http.StatusGone,
	session.Failed:        http.StatusGone,
	env.LimitExceeded:     http.StatusRequestEntityTooLarge,
	compressedBody:        http.StatusUnsupportedMediaType,
	env.IllegalAction:     http.StatusUnprocessableEntity,
	env.Internal:          http.StatusInternalServerError,
}

type errorReply struct {
	Error *env.Error `json:"error"`
}

// fail answers with an error.
func (r *request) fail(err error) {
	coded := r.server.counted(err)
	if !r.Writer.Written() {
		_ = r.send(statuses[coded.Code], errorReply{coded}) // two strings always encode
	}
}

// counted notes the error in the metrics, and returns it with its code. One that has no code is the request's fault.
func (s *Server) counted(err error) *env.Error {
	if errors.Is(err, context.Canceled) {
		err = env.Errorf(timeout, "the client went away, and nothing was changed")
	}
	coded, _ := errors.AsType[*env.Error](env.WithCode(env.InvalidRequest, err))
	s.metrics.errors.WithLabelValues(string(coded.Code)).Inc()
	return coded
}
