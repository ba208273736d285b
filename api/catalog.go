package api

import (
	"net/http"
	"reflect"
	"sync"

	"longline/encoding/config"
	"longline/encoding/experts"
	"longline/env"
	"longline/env/bot"
	"longline/env/games"
)

// GameInfo describes a game as it is by default.
type GameInfo struct {
	Name    string        `json:"name"`
	Summary string        `json:"summary"`
	Config  any           `json:"config"`
	Schema  any           `json:"config_schema" doc:"the JSON Schema of its config"`
	Bots    []string      `json:"bots"`
	BotInfo []env.BotKind `json:"bot_info"`
	Spec    *env.Spec     `json:"spec"`
}

// Describe describes a game with its config.
func Describe(g *env.Game) GameInfo {
	entry, _ := games.Find(g.Game) // which it was built from
	kinds := bot.Kinds(g, bot.Resources{Experts: experts.Find})
	return GameInfo{g.Game, entry.Summary, g.Config, schemaOf(reflect.TypeOf(g.Config), "", true), bot.Names(kinds), kinds, &g.Spec}
}

// GameList is the reply of /v1/games.
type GameList struct {
	Games []GameInfo `json:"games"`
}

// ListGames describes every game.
var ListGames = sync.OnceValues(func() (list GameList, err error) {
	for _, name := range games.Names() {
		g, err := config.Game(name, nil)
		if err != nil {
			return list, env.WithCode(env.Internal, err)
		}
		list.Games = append(list.Games, Describe(g))
	}
	return list, nil
})

func (r *request) games() error {
	list, err := ListGames()
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, list)
}
