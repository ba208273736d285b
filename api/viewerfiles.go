package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"

	"longline/api/session"
	"longline/encoding/config"
	"longline/encoding/files"
	"longline/encoding/transcript"
	"longline/env"
	"longline/env/pace"
	"longline/env/prose"
	"longline/env/replay"
)

// The page sends a user's file as it is, so that the command's own code reads it.

// upload is a file in a request. Unzipped it may be far larger, so its memory is borrowed as it is read.
type upload struct {
	io.Reader
	loan *session.Loan
	turn pace.Turn
	// byLine is set if only one line is held at a time.
	byLine                bool
	total, held, borrowed int64
}

// mostUploaded is about the longest text that a browser holds.
const mostUploaded = 400 << 20

func (u *upload) Read(p []byte) (int, error) {
	const decodedSize = 32 // of a byte of text, at most about
	n, err := u.Reader.Read(p)
	u.total, u.held = u.total+int64(n), u.held+int64(n)
	if u.total > mostUploaded {
		return 0, env.Errorf(env.LimitExceeded, "the page takes at most %s of text", session.Size(mostUploaded))
	}
	if u.held > u.borrowed {
		u.borrowed = 2 * u.held
		if err := u.loan.Take(decodedSize*u.borrowed, "reading the file"); err != nil {
			return 0, err
		}
	}
	if at := bytes.LastIndexAny(p[:n], "\r\n"); u.byLine && at >= 0 {
		u.held = int64(n - at)
	}
	return n, cmp.Or(err, u.turn.Next())
}

func (r *request) openUpload(byLine bool, read func(io.Reader) error) error {
	if err := r.receive(r.server.config.MaxBody, ""); err != nil {
		return err
	}
	f := files.Files{Stdin: bytes.NewReader(r.body)}
	return f.Open("-", func(text io.Reader) error {
		u := &upload{Reader: text, loan: &r.call.Loan, turn: pace.For(&r.job), byLine: byLine}
		defer u.turn.Leave()
		return read(u)
	})
}

// readConfigFile answers with the keys that a config, content or instance file sets.
func (r *request) readConfigFile() error {
	var keys map[string]any
	warnings := []string{}
	err := r.openUpload(false, func(text io.Reader) (err error) {
		f := &files.Files{Stdin: text, Warn: func(warning string) { warnings = append(warnings, warning) }}
		keys, err = config.ReadAny(f, r.query.Get("game"), "-")
		return err
	})
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, map[string]any{"config": keys, "warnings": warnings})
}

// readTranscriptFile answers with a line for each game: its summary, a tab, and its transcript.
// If the file is broken, a last line has the error.
func (r *request) readTranscriptFile() error {
	var lines bytes.Buffer
	send := func() error {
		r.Header("Content-Type", "text/plain; charset=utf-8")
		r.Header("X-Content-Type-Options", "nosniff")
		r.startClock()
		_, err := lines.WriteTo(r.Writer)
		return err
	}
	err := r.openUpload(true, func(text io.Reader) error {
		u := text.(*upload)
		return transcript.Read(text, func(g *env.Game, t *replay.Transcript) error {
			played, err := replay.New(g, t)
			if err == nil {
				err = played.Finish(nil)
			}
			if err != nil {
				return err
			}
			summary, _ := json.Marshal(map[string]any{"game": g.Game, "agents": prose.Each(t.Agents, prose.Printable), "scores": t.Scores, "winners": t.Winners, "end": t.End, "moves": len(t.Moves)})
			t.Config = g.Config
			whole, err := json.Marshal(t)
			if lines.Write(bytes.Join([][]byte{summary, append(whole, '\n')}, []byte("\t"))); err == nil && lines.Len() > 64<<10 {
				u.turn.Leave() // a client that is slow to read holds up nobody
				err = send()
			}
			return err
		})
	})
	if err != nil && (r.Writer.Written() || lines.Len() > 0) {
		problem, _ := json.Marshal(map[string]string{"error": err.Error()})
		lines.Write(problem)
	} else if err != nil {
		return err
	}
	_ = send() // if it fails, the client has gone
	return nil
}
