package env

import (
	"errors"
	"fmt"
)

// Code is a stable word for a kind of error, for programs to branch on.
type Code string

// The codes of the errors that bad input causes.
const (
	InvalidRequest    Code = "invalid_request"
	InvalidConfig     Code = "invalid_config"
	InvalidAction     Code = "invalid_action"
	IllegalAction     Code = "illegal_action"
	InvalidSnapshot   Code = "invalid_snapshot"
	InvalidTranscript Code = "invalid_transcript"
	InvalidNetwork    Code = "invalid_network"
	UnknownGame       Code = "unknown_game"
	UnknownBot        Code = "unknown_bot"
	LimitExceeded     Code = "limit_exceeded"
)

// Internal is the code of an error that is no fault of the input.
const Internal Code = "internal"

// Error says what was wrong, where, and what is allowed.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an [*Error].
func Errorf(code Code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// WithCode gives err the code, unless it is nil or has one.
func WithCode(code Code, err error) error {
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		code = coded.Code
	}
	return &Error{code, err.Error()}
}

// Checks collects the first broken invariant, for [Storer.Check].
type Checks struct{ Err error }

// That notes the complaint unless ok, and reports whether all is well so far.
func (c *Checks) That(ok bool, complaint string) bool {
	if !ok && c.Err == nil {
		c.Err = errors.New(complaint)
	}
	return c.Err == nil
}
