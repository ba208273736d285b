package api

import (
	"reflect"
	"strconv"
	"strings"

	"longline/encoding/wire"
)

// schema is a JSON Schema, or another object of the OpenAPI document.
type schema = map[string]any

func ref(name string) schema { return schema{"$ref": "#/components/schemas/" + name} }

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func anyOf(choices ...schema) schema { return schema{"anyOf": choices} }

func with(s schema, key string, value any) schema {
	s[key] = value
	return s
}

// schemaOf describes a type by the tags that [wire.Bind] reads. A request's
// keys are optional unless needed, and closed; a reply's are there unless
// omitempty, and a later release may add more.
func schemaOf(t reflect.Type, tag reflect.StructTag, request bool) schema {
	s := schema{}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), tag, request)
	case reflect.Bool:
		s["type"] = "boolean"
	case reflect.Int, reflect.Uint64, reflect.Float64:
		s["type"] = "integer"
		if t.Kind() == reflect.Float64 {
			s["type"] = "number"
		}
		for key, word := range map[string]string{"min": "minimum", "max": "maximum"} {
			if n, err := strconv.Atoi(tag.Get(key)); err == nil {
				s[word] = n
			}
		}
	case reflect.String:
		s["type"] = "string"
		if tag.Get("enum") != "" {
			s["enum"] = strings.Split(tag.Get("enum"), ",")
		}
	case reflect.Slice:
		s = listOf(schemaOf(t.Elem(), tag, request))
		if request && tag.Get("single") != "" {
			s = anyOf(s, schemaOf(t.Elem(), tag, request))
		}
	case reflect.Map:
		s = schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), tag, request)}
	case reflect.Struct:
		s = structSchema(t, request)
	default: // any value
	}
	return s
}

func structSchema(t reflect.Type, request bool) schema {
	properties, required := schema{}, []string{}
	names, fields := wire.Keys(t)
	for i, field := range fields {
		property := schemaOf(field.Type, field.Tag, request)
		properties[names[i]] = property
		if field.Tag.Get("doc") != "" {
			property["description"] = field.Tag.Get("doc")
		}
		if field.Tag.Get("need") != "" || !request && !strings.Contains(field.Tag.Get("json"), "omitempty") {
			required = append(required, names[i])
		}
	}
	return schema{"type": "object", "properties": properties, "required": required, "additionalProperties": !request}
}
