package api

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"longline/encoding/images"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/games"
	"longline/env/replay"
)

// The OpenAPI document is made from the table of routes and the types that are
// really sent, so it cannot drift from them.

func (r *request) openAPI() error {
	paths := map[string]schema{}
	for _, rt := range routes() {
		path := strings.ReplaceAll(rt.path, ":id", "{id}")
		if paths[path] == nil {
			paths[path] = schema{}
		}
		paths[path][strings.ToLower(rt.method)] = operation(rt)
	}
	r.format = wire.JSON
	return r.send(http.StatusOK, schema{
		"openapi":  "3.1.0",
		"info":     schema{"title": "Longline", "version": Version, "description": "Board games by the thousand, for reinforcement learning."},
		"paths":    paths,
		"security": []schema{{}, {"token": []string{}}},
		"components": schema{
			"schemas":         schemas(),
			"securitySchemes": schema{"token": schema{"type": "http", "scheme": "bearer", "description": "Needed if the server has a --token."}},
		},
	})
}

func integer(doc string) schema {
	return schema{"type": "integer", "format": "uint64", "minimum": 0, "maximum": uint64(math.MaxUint64), "description": doc}
}

var queries = map[string]schema{
	"mask":          {"type": "string", "enum": []string{"bool", "bits"}, "description": "bits sends mask_bits in place of mask"},
	"player":        integer("the seat whose view to give; by default, that of the frame"),
	"probabilities": {"type": "boolean", "description": "also give the bot's chance of each action"},
	"passive":       {"type": "boolean", "description": "only watch, and do not put off the session's expiry"},
	"spec":          {"type": "boolean", "description": "false leaves out the game's spec, which is the source's"},
	"env":           integer("the env's index; 0 by default"),
	"since":         integer("how many of the episode's events to leave out"),
	"seq":           integer("refuse unless the session is at this seq"),
	"bot":           {"type": "string", "examples": []string{"random"}, "description": "a bot's name and parameters; heuristic by default"},
	"format":        {"type": "string", "enum": images.Formats},
}

func content(name string) schema {
	if !strings.Contains(name, "/") {
		return schema{wire.JSON.MediaType(): schema{"schema": ref(name)}, wire.Msgpack.MediaType(): schema{"schema": ref(name)}}
	}
	types := schema{}
	for mediaType := range strings.FieldsSeq(name) {
		types[mediaType] = schema{"schema": schema{"type": "string"}}
		if mediaType == wire.JSON.MediaType() {
			types[mediaType] = schema{"schema": schema{"type": "object"}}
		} else if strings.HasPrefix(mediaType, "image/") || strings.HasSuffix(mediaType, "octet-stream") {
			types[mediaType] = schema{"schema": schema{"type": "string", "format": "binary"}}
		}
	}
	return types
}

func operation(rt route) schema {
	parameters, status, success := []schema{}, "200", schema{"description": "Done"}
	if strings.Contains(rt.path, ":id") {
		parameters = append(parameters, schema{"name": "id", "in": "path", "required": true, "schema": schema{"type": "string"}})
	}
	for _, name := range rt.query {
		parameters = append(parameters, schema{"name": name, "in": "query", "schema": queries[name]})
	}
	if rt.reply == "" {
		status = "204"
	} else {
		success["content"] = content(rt.reply)
	}
	if rt.name == "create" || rt.name == "fork" {
		parameters = append(parameters, schema{
			"name": "Idempotency-Key", "in": "header", "schema": schema{"type": "string", "maxLength": longestKey},
			"description": "The same key and body again give the same session.",
		})
		links := schema{}
		for _, other := range routes() {
			if strings.Contains(other.path, ":id") {
				links[other.name] = schema{"operationId": other.name, "parameters": schema{"id": "$response.body#/id"}}
			}
		}
		status, success["links"] = "201", links
	}
	op := schema{
		"operationId": rt.name, "summary": rt.doc, "parameters": parameters,
		"responses": schema{status: success, "default": schema{"description": "Refused: nothing has changed", "content": content("Error")}},
	}
	if rt.reply == "Frame" {
		op["responses"].(schema)["202"] = schema{"description": "Guests are to move", "content": content("Guests")}
	}
	if rt.body != "" {
		op["requestBody"] = schema{"required": rt.name != "reset" && rt.name != "fork", "content": content(rt.body)}
	}
	if rt.public {
		op["security"] = []schema{}
	}
	return op
}

func tensor(kind any, dimensions int, doc string) schema {
	nested := schema{"type": kind}
	for range dimensions {
		nested = listOf(nested)
	}
	return with(anyOf(nested, ref("Tensor")), "description", doc)
}

func record(closed bool, properties schema, required ...string) schema {
	return schema{"type": "object", "properties": properties, "required": append([]string{}, required...), "additionalProperties": !closed}
}

func schemas() schema {
	reply := func(v any) schema { return schemaOf(reflect.TypeOf(v), "", false) }
	request := func(v any) schema { return schemaOf(reflect.TypeOf(v), "", true) }
	bytes := schema{"description": "base64 in JSON, binary in msgpack"}
	seed := with(anyOf(integer("env i gets seed+i, modulo 2^64"), listOf(with(integer("null gives no seed"), "type", []string{"integer", "null"}))), "description", "one seed, or one for each env")
	only, seq := tensor("boolean", 1, "bool[N]: the other envs stay as they are"), integer("the last frame's seq, which makes the request safe to repeat")

	create := request(creation{})
	fields := create["properties"].(schema)
	configs := []schema{}
	for _, entry := range games.All {
		configs = append(configs, with(request(entry.Config()), "title", entry.Name+" config"))
	}
	fields["game"].(schema)["enum"] = games.Names()
	maps.Copy(fields, schema{"config": anyOf(configs...), "seed": seed, "snapshot": bytes, "transcript": request(replay.Transcript{})})
	create["description"] = "Give one of game, snapshot and transcript."
	create["examples"] = []schema{{"game": games.All[0].Name, "num_envs": 2, "opponents": "random", "seed": 0}}

	fork := request(forking{})
	maps.Copy(fork["properties"].(schema), schema{"seed": seed, "envs": tensor("integer", 1, "indices, in any order and with repeats; all by default")})

	instance := anyOf(integer("the index of one of the config's instances, for all envs"), tensor("integer", 1, "one for each env, or -1 for any"))

	step := record(true, schema{"actions": tensor("integer", 1, "one for each env"), "only": only, "seq": seq}, "actions")
	step["examples"] = []schema{{"actions": []int{0, 0}}}

	spelled, perhaps := schema{"type": "string", "description": "with every parameter spelled out"}, []string{"number", "null"}
	analysis := schema{
		"action": tensor("integer", 1, "int16[N]"), "bot": spelled, "probabilities": tensor("number", 2, "float32[N,A]"),
		"value":         tensor(perhaps, 1, "float32[N], for the seat to move; null or NaN where it is not known"),
		"action_values": tensor(perhaps, 2, "float32[N,A], of a search; null or NaN where nothing was tried"),
		"visits":        tensor("integer", 2, "int32[N,A], of a search"),
	}

	roll := request(rolling{})
	roll["properties"].(schema)["seq"] = seq

	return schema{
		"Roll": roll, "Rollout": rolloutSchema(),
		"Health": reply(health{}), "Network": reply(networkReply{}), "Games": reply(GameList{}), "Session": reply(sessionInfo{}), "Sessions": reply(sessionList{}),
		"Create":   create,
		"Fork":     fork,
		"Story":    reply(batch.Story{}),
		"Reset":    record(true, schema{"seed": seed, "only": only, "seq": seq, "instance": instance}),
		"Step":     step,
		"Answer":   record(true, schema{"actions": tensor("integer", 1, "one for each of the guests' rows"), "seq": seq}, "actions"),
		"Actions":  record(false, schema{"actions": tensor("integer", 1, "int16[N]"), "probabilities": tensor("number", 2, "float32[N,A]"), "bot": spelled}, "actions"),
		"Analysis": record(false, analysis, "action", "probabilities", "value"),
		"Offer":    record(false, schema{"actions": tensor("integer", 2, "int16[N,C]: what each choice stands for, or -1"), "features": tensor("integer", 2, "uint8[N,F]")}, "actions", "features"),
		"Snapshot": record(false, schema{"snapshot": bytes}, "snapshot"),
		"Error": record(false, schema{"error": record(false, schema{
			"code": schema{"type": "string", "enum": slices.Sorted(maps.Keys(statuses))}, "message": schema{"type": "string"},
		}, "code", "message")}, "error"),
		"Tensor": with(record(true, schema{
			"dtype": schema{"type": "string"}, "shape": listOf(schema{"type": "integer"}), "data": schema{"description": "little-endian bytes in C order"},
		}, "dtype", "shape", "data"), "description", "An array in msgpack."),
		"Frame":  frameSchema(batch.Columns),
		"Guests": frameSchema(batch.GuestColumns),
	}
}

func jsonType(kind reflect.Kind) string {
	return cmp.Or(map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Float32: "number"}[kind], "integer")
}

// rolloutSchema describes the tracks. The extras of one number are additional properties.
func rolloutSchema() schema {
	g := &env.Game{Spec: env.Spec{Players: 2, Layout: env.Layout{ObsSize: 1}, Actions: make([]string, 1)}}
	properties := schema{batch.Events: tensor("integer", 2, "those of each moment in turn"), "event_counts": tensor("integer", 1, "how many each moment has")}
	for _, track := range batch.Tracks(g, batch.Options{Extras: []string{batch.State}}, batch.Plan{Teacher: env.BotFunc(nil)}) {
		properties[track.Name] = tensor(jsonType(track.Type), 2+min(track.Width, 1), fmt.Sprintf("%s, by moment and env: %s", track.Type, track.Doc))
	}
	return record(false, properties, "obs", batch.Mask, "action")
}

// frameSchema describes the table of columns.
func frameSchema(columns func(*env.Game, batch.Options) []batch.Column) schema {
	// Any game gives the same names and types, so this one has sizes that stand for their letters.
	g := &env.Game{Spec: env.Spec{Players: 2, Layout: env.Layout{ObsSize: 4}, Actions: make([]string, 1)}}
	letters := map[int]string{0: "", 1: ",ceil(A/8)", 2: ",P", 4: ",D", 2 * 4: ",S", len(env.EventColumns): ",C"}
	properties, required := schema{"seq": integer("counts resets, steps and guests' answers")}, []string{"seq"}
	named := schema{} // the extras of other shapes
	for _, c := range columns(g, batch.Options{Autoreset: batch.SameStep, Extras: []string{"any", batch.State, batch.Events, batch.Prompts}}) {
		rows := map[bool]string{false: "N", true: "K"}[c.Partial || c.Ragged]
		property := tensor(jsonType(c.Type), 1+min(c.Width, 1), fmt.Sprintf("%s[%s%s]: %s", c.Type, rows, letters[c.Width], c.Doc))
		if c.Type == reflect.String {
			property = with(listOf(schema{"type": "string"}), "description", c.Doc)
		}
		if c.Name == "any" {
			properties[c.Group] = schema{"type": "object", "properties": named, "additionalProperties": property}
			continue
		}
		if c.Group != "" {
			named[c.Name] = property
			if properties[c.Group] == nil {
				properties[c.Group] = schema{"type": "object", "properties": named}
			}
			continue
		}
		properties[c.Name] = property
		if c.Packed {
			properties[batch.Mask] = tensor("boolean", 2, "bool["+rows+",A]: the legal actions, unless mask_bits was asked for")
		} else if c.Name != "final_obs" {
			required = append(required, c.Name)
		}
	}
	return record(false, properties, required...)
}
