package env

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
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
	UnknownGame       Code = "unknown_game"
	UnknownBot        Code = "unknown_bot"
	LimitExceeded     Code = "limit_exceeded"
)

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

// Quote shows a user's text in a message: quoted, escaped and cut short.
func Quote(text string) string {
	const most = 80
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}

// List shows the first few choices in a message.
func List(names []string) string {
	const most = 16
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Names spells the actions of a mask.
func (s *Spec) Names(m Mask) []string {
	var names []string
	for action := range m.All() {
		names = append(names, s.Actions[action])
	}
	return names
}

// Checks collects the first broken invariant, for [State.Check].
type Checks struct{ Err error }

// That notes the complaint unless ok, and reports whether all is well so far.
func (c *Checks) That(ok bool, complaint string) bool {
	if !ok && c.Err == nil {
		c.Err = errors.New(complaint)
	}
	return c.Err == nil
}
