package bot

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/prose"
)

const (
	expertName = "expert"
	// expertPattern is that name, with or without a generation.
	expertPattern = expertName + `(?:-\d+)?`
)

var (
	// generations names those of the networks that ship, from the first on.
	generations = []string{"expert-1", "expert-2"}
	expertText  = regexp.MustCompile(`(?i)^` + expertPattern + `$`)
)

// Expert returns a network that ships for the game, and the name of its generation. The name
// "expert" stands for the newest that was trained on the game's content.
func Expert(g *env.Game, name string, r Resources) (*network.File, string, error) {
	oldest, newest := 1, len(generations)
	if named := prose.Find(generations, name) + 1; named > 0 {
		oldest, newest = named, named
	} else if !strings.EqualFold(name, expertName) {
		return nil, "", env.Errorf(env.UnknownBot, "there is no %s: the experts are %s", prose.Quote(name), prose.List(generations))
	} else if r.Stored {
		newest = 1
	}
	var misfit error
	for generation := newest; generation >= oldest && r.Experts != nil; generation-- {
		file := r.Experts(generation, cmp.Or(g.Transcripts.Game, g.Game), g.Players)
		if file == nil {
			continue
		}
		_, err := seat(g, file, 0, r)
		if err == nil {
			return file, generations[generation-1], nil
		}
		misfit = cmp.Or(misfit, err)
	}
	if misfit != nil {
		return nil, "", env.Errorf(env.InvalidNetwork, "%s does not fit, since %v", strings.ToLower(name), misfit)
	}
	return nil, "", env.Errorf(env.UnknownBot, "%s for %d has no expert: %s", g.Game, g.Players, howToTrain(g))
}

// expertKinds lists "expert" and the earlier generations, as far as they play the game.
func expertKinds(g *env.Game, r Resources) []env.BotKind {
	kinds := []env.BotKind{{Name: expertName, Doc: "the newest trained network that ships for this content and number of players", Params: []env.Param{temperature}}}
	for i, name := range generations[:len(generations)-1] {
		kinds = append(kinds, env.BotKind{Name: name, Doc: fmt.Sprintf("generation %d of the trained networks", i+1), Params: []env.Param{temperature}})
	}
	return slices.DeleteFunc(kinds, func(kind env.BotKind) bool {
		_, _, err := Expert(g, kind.Name, r)
		return err != nil
	})
}
