package api

import (
	"net/http"
	"reflect"
	"sync"

	"longline/encoding/config"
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

// DescribeGame describes a game with a decoded config, which may be nil.
func DescribeGame(name string, tree any) (GameInfo, error) {
	g, err := config.Game(name, tree)
	if err != nil {
		return GameInfo{}, err
	}
	entry, err := games.Find(name)
	return GameInfo{g.Game, entry.Summary, g.Config, schemaOf(reflect.TypeOf(g.Config), "", true), bot.Names(g), g.Bots, &g.Spec}, err
}

// GameList is the reply of /v1/games.
type GameList struct {
	Games []GameInfo `json:"games"`
}

// ListGames describes every game.
var ListGames = sync.OnceValues(func() (list GameList, err error) {
	for _, name := range games.Names() {
		info, err := DescribeGame(name, nil)
		if err != nil {
			return list, env.WithCode(internal, err)
		}
		list.Games = append(list.Games, info)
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
