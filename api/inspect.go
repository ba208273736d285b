package api

import (
	"cmp"
	"math"
	"net/http"
	"strings"

	"longline/api/session"
	"longline/encoding/images"
	"longline/encoding/transcript"
	"longline/env/batch"
	"longline/env/bot"
)

// The routes here read a session and change nothing.

const jsonLines = "application/x-ndjson"

func (r *request) observe() error {
	seat, err := r.index("player", r.session.Game.Players)
	if err != nil {
		return err
	}
	return r.sendFrame(func(reply session.Reply) error {
		return r.session.Observe(&r.job, &r.call, seat, &r.view, reply)
	})
}

func (r *request) suggest() error {
	weighed, err := r.choice("probabilities", "false", "true")
	if err != nil {
		return err
	}
	if weighed == "true" {
		return r.askBot("actions", batch.WithChances)
	}
	return r.askBot("actions", batch.OnlyActions)
}

func (r *request) analyze() error { return r.askBot("action", batch.WithValues) }

// askBot replies with an analysis, whose actions have that key.
func (r *request) askBot(key string, depth batch.Depth) error {
	g := r.session.Game
	player, err := bot.New(g, cmp.Or(r.query.Get("bot"), g.Bots[0].Name), r.server.sessions.Limits.Bots)
	if err != nil {
		return err
	}
	analysis, err := r.session.Analyze(&r.job, &r.call, player, depth)
	if err != nil {
		return err
	}
	r.reply.Analysis(r.format, key, player.Spelled, &analysis)
	r.sendReply(http.StatusOK)
	return nil
}

func (r *request) menu() error {
	actions, features, err := r.session.Menu(&r.job, &r.call)
	if err != nil {
		return err
	}
	r.reply.Menu(r.format, r.session.Game.Menu, actions, features)
	r.sendReply(http.StatusOK)
	return nil
}

func (r *request) render() error {
	i, envErr := r.index("env", r.session.Options.NumEnvs)
	seat, seatErr := r.index("player", r.session.Game.Players)
	format, formatErr := r.choice("format", images.Formats...)
	if err := cmp.Or(envErr, seatErr, formatErr); err != nil {
		return err
	}
	data, mediaType, err := r.session.Render(&r.job, &r.call, max(i, 0), seat, format)
	if err != nil {
		return err
	}
	r.sendBytes(http.StatusOK, mediaType, data)
	return nil
}

func (r *request) events() error {
	i, envErr := r.index("env", r.session.Options.NumEnvs)
	seat, seatErr := r.index("player", r.session.Game.Players)
	since, sinceErr := r.index("since", math.MaxInt32)
	if err := cmp.Or(envErr, seatErr, sinceErr); err != nil {
		return err
	}
	told, err := r.session.Story(&r.job, &r.call, max(i, 0), seat, max(since, 0))
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, told.Story)
}

type snapshotReply struct {
	Snapshot []byte `json:"snapshot"`
}

func (r *request) snapshot() error {
	data, err := r.session.Snapshot(&r.job, &r.call)
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, snapshotReply{data})
}

// transcripts streams its reply, since every line repeats the config.
func (r *request) transcripts() error {
	records, err := r.session.Records(&r.job, &r.call)
	if err != nil {
		return err
	}
	// Generated clients know no JSON lines, but they do know text.
	if strings.HasPrefix(r.GetHeader("Accept"), "text/plain") {
		r.Header("Content-Type", "text/plain; charset=utf-8")
	} else {
		r.Header("Content-Type", jsonLines)
	}
	r.Header("X-Content-Type-Options", "nosniff")
	r.Writer.WriteHeaderNow()
	for _, record := range records {
		r.startClock()
		if transcript.Write(r.Writer, r.session.Game, &record, r.session.Agents) != nil {
			break // the client has gone
		}
	}
	return nil
}
