package main

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"longline/api"
	"longline/encoding/wire"
	"longline/env"
)

type gamesCommand struct {
	Name  string `arg:"" optional:"" help:"The game to show."`
	Rules bool   `help:"Print only the game's rules, for this config."`
	configFlags
	reporter
}

// printedGame has the config only once, since people edit it and use it as a config file.
type printedGame struct {
	api.GameInfo
	Spec specWithoutConfig `json:"spec"`
}

type specWithoutConfig struct {
	*env.Spec
	Config any `json:"config,omitempty"`
}

func (g *gamesCommand) Run(c *console) error {
	if g.Name == "" {
		return g.list(c)
	}
	game, err := g.seated(c, g.Name)
	if err != nil {
		return err
	}
	if g.Rules && g.JSON {
		return c.printJSON(map[string]string{"rules": game.Rules})
	}
	if g.Rules {
		_, err := fmt.Fprint(c.out, game.Rules)
		return err
	}
	info := api.Describe(game)
	if g.JSON {
		return c.printJSON(printedGame{info, specWithoutConfig{Spec: info.Spec}})
	}
	fmt.Fprintf(c.out, "%s: %s\n\n", info.Name, info.Summary)
	for _, rows := range [][][]string{configRows(info.Config), botRows(info.BotInfo), actionRows(info.Spec), fieldRows(info.Spec)} {
		c.table(rows)
	}
	return nil
}

func (g *gamesCommand) list(c *console) error {
	if g.Config != "" || len(g.Set) > 0 {
		return errors.New("name the game that the config is for")
	}
	if g.Rules {
		return errors.New("name the game whose rules you want")
	}
	list, err := api.ListGames()
	if err != nil {
		return err
	}
	if g.JSON {
		return c.printJSON(list)
	}
	rows := [][]string{{"game", "actions", "observation", "bots", "what it is"}}
	for _, info := range list.Games {
		rows = append(rows, []string{
			info.Name, strconv.Itoa(len(info.Spec.Actions)), fmt.Sprint(info.Spec.ObsSize, " bytes"), strings.Join(info.Bots, ", "), info.Summary,
		})
	}
	c.table(rows)
	return nil
}

func configRows(config any) [][]string {
	rows := [][]string{{"key", "value", "may be", "meaning"}}
	value := reflect.ValueOf(config)
	names, fields := wire.Keys(value.Type())
	for i, field := range fields {
		shown := fmt.Sprint(value.FieldByIndex(field.Index))
		if len(shown) > 20 || shown == "<nil>" {
			shown = "see --json"
		}
		allowed := strings.ReplaceAll(field.Tag.Get("enum"), ",", ", ")
		if field.Tag.Get("max") != "" {
			allowed = field.Tag.Get("min") + " to " + field.Tag.Get("max")
		}
		rows = append(rows, []string{names[i], shown, allowed, field.Tag.Get("doc")})
	}
	return rows
}

func botRows(kinds []env.BotKind) [][]string {
	rows := [][]string{{"bot", "parameter", "meaning"}}
	for _, kind := range kinds {
		rows = append(rows, []string{kind.Name, "", kind.Doc})
		for _, p := range kind.Params {
			rows = append(rows, []string{"", fmt.Sprintf("%s=%s", p.Name, strconv.FormatFloat(p.Default, 'f', -1, 64)), p.Doc})
		}
	}
	return rows
}

// actionRows has a row for each run of actions that start with the same word.
func actionRows(spec *env.Spec) [][]string {
	rows := [][]string{{"actions", "names"}}
	for first, last := 0, 0; first < len(spec.Actions); first = last + 1 {
		verb, _, _ := strings.Cut(spec.Actions[first], " ")
		for last = first; last+1 < len(spec.Actions) && strings.HasPrefix(spec.Actions[last+1], verb+" "); {
			last++
		}
		row := []string{fmt.Sprintf("%d-%d", first, last), strings.Join(spec.Actions[first:last+1], ", ")}
		if first == last {
			row[0] = strconv.Itoa(first)
		} else if last-first > 9 {
			row[1] = fmt.Sprintf("%s, %s … %s", spec.Actions[first], spec.Actions[first+1], spec.Actions[last])
		}
		rows = append(rows, row)
	}
	return rows
}

func fieldRows(spec *env.Spec) [][]string {
	rows := [][]string{{"field", "offset", "shape", "max", "meaning"}}
	for _, f := range spec.Fields {
		shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Shape), "[]"), " ", "×")
		rows = append(rows, []string{f.Name, strconv.Itoa(f.Offset), shape, strconv.Itoa(f.Max), f.Doc})
	}
	return rows
}
