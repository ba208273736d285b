package api

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"longline/encoding/wire"
	"longline/env/batch"
	"longline/env/bot"
)

// rolling is the body of a rollout.
type rolling struct {
	Player      string  `json:"player" need:"true" doc:"the bot or network that takes the caller's seats"`
	Steps       int     `json:"steps" need:"true" min:"0" max:"1000000" doc:"of every env; with 0 nothing moves, and each tensor has one row"`
	Temperature float64 `json:"temperature" min:"0" max:"1000" doc:"a network's; 0 takes the likeliest action, and the default is 1"`
	Teacher     string  `json:"teacher" doc:"a bot that is asked what it would have done"`
	Seq         any     `json:"seq"`
}

func (r *request) rollout() error {
	body, err := r.readBody(64<<10, "64 KiB")
	if err != nil {
		return err
	}
	asked := rolling{Temperature: 1}
	given, err := r.bind(body, &asked)
	if err != nil {
		return err
	}
	if err := r.readSeq(given["seq"]); err != nil {
		return err
	}
	plan, err := r.planRollout(&asked)
	if err != nil {
		return err
	}
	copies := map[wire.Format]int64{wire.Msgpack: 1, wire.JSON: int64(len("false,"))}[r.format]
	sum := wire.Checksum(0, fmt.Appendf(nil, "%q %d %v %q", asked.Player, asked.Steps, asked.Temperature, asked.Teacher))
	rollout, err := r.session.Roll(&r.job, &r.call, plan, sum, copies)
	if err != nil {
		return err
	}
	r.reply.Rollout(r.format, rollout)
	r.sendReply(http.StatusOK)
	return nil
}

func (r *request) planRollout(asked *rolling) (plan batch.Plan, err error) {
	g, resources := r.session.Game, r.server.sessions.Limits.Bots
	player, err := bot.New(g, asked.Player, resources)
	switch plan.Steps, plan.Player = asked.Steps, player.Bot; {
	case err != nil:
	case player.Network == nil && asked.Temperature != 1:
		err = fmt.Errorf("only a network has a temperature, and %s is none", player.Spelled)
	case player.Network != nil && strings.Contains(asked.Player, "="):
		err = errors.New("a rollout has a temperature of its own, so give it there, and not in the player's name")
	case player.Network != nil:
		plan.Player, err = player.Network.Player(g, asked.Temperature)
	}
	if err != nil || asked.Teacher == "" {
		return plan, err
	}
	teacher, err := bot.New(g, asked.Teacher, resources)
	plan.Teacher = teacher.Bot
	return plan, err
}
