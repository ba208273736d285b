package api

import (
	"cmp"
	"net/http"

	"longline/encoding"
	"longline/env"
	"longline/env/batch"
)

// The routes here read a session and change nothing. What is slow they do on a
// copy, after letting go of the lock.

const jsonLines = "application/x-ndjson"

func (r *request) observe() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	seat, err := r.index("player", s.batch.Game.Players)
	if err != nil {
		return err
	}
	return r.sendFrame(s, func() (*batch.Frame, error) {
		if seat < 0 {
			return &s.batch.Frame, nil
		}
		s.batch.View(&r.view, seat)
		return &r.view, nil
	})
}

// clone copies the session's batch, with room reserved for so many such copies.
func (r *request) clone(s *session, copies int64, what string) (b *batch.Batch, err error) {
	err = r.locked(s, func() error {
		if err := r.reserveReply(s, copies*s.batch.SavedSize(), what); err != nil {
			return err
		}
		b = s.batch.Clone()
		return nil
	})
	return b, err
}

func (r *request) suggest() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	game := s.batch.Game
	bot, err := game.Bot(cmp.Or(r.query.Get("bot"), game.Bots[0].Name), r.server.budget())
	if err != nil {
		return err
	}
	var actions []int16
	ask := func(b *batch.Batch) (err error) {
		actions, err = b.Suggest(r.Request.Context(), bot)
		return err
	}
	if !env.Searches(bot) {
		err = r.locked(s, func() error { return ask(s.batch) })
	} else if b, cloneErr := r.clone(s, 1, "the search"); cloneErr == nil {
		err = ask(b)
	} else {
		err = cloneErr
	}
	if err != nil {
		return err
	}
	r.reply.Actions(r.format, actions)
	r.sendReply()
	return nil
}

func (r *request) render() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	i, envErr := r.index("env", s.batch.Options.NumEnvs)
	seat, seatErr := r.index("player", s.batch.Game.Players)
	format, formatErr := r.choice("format", encoding.Renderings...)
	if err := cmp.Or(envErr, seatErr, formatErr); err != nil {
		return err
	}
	var state env.State
	err = r.locked(s, func() error {
		state = s.batch.State(max(i, 0))
		if seat < 0 {
			seat = int(s.batch.Frame.Player[max(i, 0)])
		}
		return nil
	})
	if err != nil {
		return err
	}
	data, mediaType, err := encoding.Render(state, seat, format)
	if err != nil {
		return env.WithCode(internal, err)
	}
	r.sendBytes(http.StatusOK, mediaType, data)
	return nil
}

type snapshotReply struct {
	Snapshot []byte `json:"snapshot"`
}

// snapshotCopies is how many footprints a snapshot takes on its way out: the
// clone, and three smaller forms of it.
const snapshotCopies = 3

func (r *request) snapshot() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	b, err := r.clone(s, snapshotCopies, "the snapshot")
	if err != nil {
		return err
	}
	data, err := encoding.WriteSnapshot(b)
	if err != nil {
		return env.WithCode(internal, err)
	}
	return r.send(http.StatusOK, snapshotReply{data})
}

// transcripts streams its reply, since every line repeats the config.
func (r *request) transcripts() error {
	s, err := r.find()
	if err != nil {
		return err
	}
	const recordSize = 256 // without its moves, which are shared
	b, records := s.batch, []env.Record(nil)
	err = r.locked(s, func() error {
		records = b.Records()
		return r.reserveReply(s, recordSize*int64(len(records)), "the list of recorded games")
	})
	if err != nil {
		return err
	}
	r.Header("Content-Type", jsonLines)
	r.Writer.WriteHeaderNow()
	for _, record := range records {
		r.startClock()
		if encoding.WriteTranscript(r.Writer, b.Game, &record, b.Agents) != nil {
			break // the client has gone
		}
	}
	return nil
}
