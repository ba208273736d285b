package api

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"longline/api/session"
	"longline/encoding/config"
	"longline/encoding/snapshot"
	"longline/encoding/transcript"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/games"
	"longline/env/prose"
)

// creation is the body of a create.
type creation struct {
	snapshot.Recipe
	Seed       any              `json:"seed"`
	Snapshot   any              `json:"snapshot"`
	Hosted     *snapshot.Hosted `json:"hosted" doc:"with snapshot, the rest of a pickle of version 1 or 2; only the Python package gives it"`
	Transcript any              `json:"transcript"`
	Move       int              `json:"move" min:"0" doc:"how many of the transcript's moves are already made"`
	naming
}

// naming is the part of a body that names the new session.
type naming struct {
	Name string `json:"name" doc:"for people, in the list of sessions"`
}

const (
	longestKey  = 256
	longestName = 100
)

func (n naming) named(p session.Plan, err error) (session.Plan, error) {
	if err == nil && (utf8.RuneCountInString(n.Name) > longestName || !utf8.ValidString(n.Name) || strings.ContainsFunc(n.Name, unicode.IsControl)) {
		err = fmt.Errorf("name is %s, but must be one line of at most %d characters", prose.Quote(n.Name), longestName)
	}
	p.Name = n.Name
	return p, err
}

func (r *request) create() error {
	return r.open("", func(body wire.Value) (session.Plan, error) {
		c := creation{Recipe: snapshot.Recipe{Options: batch.Defaults()}}
		given, err := r.bind(body, &c)
		if err != nil {
			return session.Plan{}, err
		}
		return c.named(r.plan(&c, given))
	})
}

// open answers with a new session, which the body plans, from the source if there is one.
func (r *request) open(source string, plan func(body wire.Value) (session.Plan, error)) error {
	key := r.GetHeader("Idempotency-Key")
	if len(key) > longestKey {
		return env.Errorf(env.LimitExceeded, "the Idempotency-Key is over the limit of %d bytes", longestKey)
	}
	spec, err := r.choice("spec", "true", "false")
	if err != nil {
		return err
	}
	body, err := r.readBody(r.server.config.MaxBody, "")
	if err != nil {
		return err
	}
	sum := wire.Checksum(wire.Checksum(0, []byte(source)), r.body)
	made, err := r.server.sessions.Create(&r.job, key, sum, func() (session.Plan, error) { return plan(body) })
	if err != nil {
		return err
	}
	return r.send(http.StatusCreated, describe(made, spec == "true"))
}

func (r *request) plan(c *creation, given map[string]wire.Value) (none session.Plan, err error) {
	without := func(source string, names ...string) error {
		for _, name := range names {
			if name != source && name != "name" && name != "hosted" && !given[name].IsNull() {
				return fmt.Errorf("%s cannot be given with %s", name, source)
			}
		}
		return nil
	}
	seeds, seedErr := given["seed"].Seeds(c.NumEnvs)
	switch {
	case c.Snapshot != nil:
		data, err := snapshotBytes(c.Snapshot)
		if err := cmp.Or(without("snapshot", slices.Sorted(maps.Keys(given))...), err); err != nil {
			return none, err
		}
		return r.server.sessions.Restore(data, c.Hosted, r.server.config.bodyLimits(), &r.call.Loan)
	case c.Hosted != nil:
		return none, errors.New("hosted needs a snapshot")
	case c.Transcript != nil:
		t, err := transcript.Bind(c.Transcript)
		if err := cmp.Or(without("transcript", "game", "config"), seedErr, err); err != nil {
			return none, err
		}
		return session.Resume(t, c.Move, c.Options, seeds)
	case c.Game != "":
		g, err := config.Game(c.Game, c.Config)
		return session.Deal(g, c.Options, seeds), cmp.Or(without("game", "move"), err, seedErr)
	default:
		return none, fmt.Errorf("give a game (%s), a snapshot or a transcript", prose.List(games.Names()))
	}
}

// bind decodes a body over the struct that target points at, and also returns its fields as they were given.
func (r *request) bind(body wire.Value, target any) (given map[string]wire.Value, err error) {
	names, _ := wire.Keys(reflect.TypeOf(target).Elem())
	values := make([]wire.Value, len(names))
	if err := body.Fields("body", names, values); err != nil {
		return nil, err
	}
	tree, err := r.decode(body)
	if err != nil {
		return nil, err
	}
	given = map[string]wire.Value{}
	for i, name := range names {
		given[name] = values[i]
	}
	return given, wire.Bind("body", tree, target)
}

func (r *request) decode(body wire.Value) (tree any, err error) {
	const valueSize = 128 // one decoded value, about
	if err := r.call.Loan.Take(int64(2*len(r.body)+valueSize*min(body.Count(), r.server.config.MaxValues)), "decoding the body"); err != nil {
		return nil, err
	}
	return body.Tree(r.server.config.bodyLimits())
}

func snapshotBytes(value any) ([]byte, error) {
	switch v := value.(type) {
	case []byte:
		return v, nil
	case string:
		if data, err := base64.StdEncoding.DecodeString(v); err == nil {
			return data, nil
		}
	}
	return nil, env.Errorf(env.InvalidSnapshot, "snapshot must be binary data, or base64 text")
}
