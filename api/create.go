package api

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"reflect"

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
	Seed       any `json:"seed"`
	Snapshot   any `json:"snapshot"`
	Transcript any `json:"transcript"`
	Move       int `json:"move" min:"0" doc:"how many of the transcript's moves are already made"`
}

var creationFields, _ = wire.Keys(reflect.TypeFor[creation]())

const longestKey = 256

func (r *request) create() error {
	key := r.GetHeader("Idempotency-Key")
	if len(key) > longestKey {
		return env.Errorf(env.LimitExceeded, "the Idempotency-Key is over the limit of %d bytes", longestKey)
	}
	body, err := r.readBody(r.server.config.MaxBody, "")
	if err != nil {
		return err
	}
	made, err := r.server.sessions.Create(&r.job, key, wire.Checksum(0, r.body), func() (session.Plan, error) { return r.plan(body) })
	if err != nil {
		return err
	}
	return r.send(http.StatusCreated, describe(made, true))
}

func (r *request) plan(body wire.Value) (none session.Plan, err error) {
	c, given, err := r.readCreation(body)
	if err != nil {
		return none, err
	}
	without := func(source string, names ...string) error {
		for _, name := range names {
			if name != source && !given[name].IsNull() {
				return fmt.Errorf("%s cannot be given with %s", name, source)
			}
		}
		return nil
	}
	seeds, seedErr := given["seed"].Seeds(c.NumEnvs)
	switch {
	case c.Snapshot != nil:
		data, err := snapshotBytes(c.Snapshot)
		if err := cmp.Or(without("snapshot", creationFields...), err); err != nil {
			return none, err
		}
		return r.server.sessions.Restore(data, r.server.config.bodyLimits(), &r.call.Loan)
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

// readCreation decodes a create's body, and also returns its fields as they were given.
func (r *request) readCreation(body wire.Value) (c creation, given map[string]wire.Value, err error) {
	const valueSize = 128 // one decoded value, about
	values := make([]wire.Value, len(creationFields))
	if err := body.Fields("body", creationFields, values); err != nil {
		return c, nil, err
	}
	if err := r.call.Loan.Take(int64(2*len(r.body)+valueSize*min(body.Count(), r.server.config.MaxValues)), "decoding the body"); err != nil {
		return c, nil, err
	}
	tree, err := body.Tree(r.server.config.bodyLimits())
	if err != nil {
		return c, nil, err
	}
	c.Options, given = batch.Defaults(), map[string]wire.Value{}
	for i, name := range creationFields {
		given[name] = values[i]
	}
	err = wire.Bind("body", tree, &c)
	return c, given, err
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
