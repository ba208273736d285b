package wire

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"longline/env"
	"longline/env/prose"
)

// Bind lays a decoded document over the value that target points at. Keys match
// in any letter case, an unknown key is an error, and a null or absent one keeps
// what is there. These struct tags say what a field may be:
//
//	min, max  the range of a number
//	enum      the words that a string may be
//	need      the key must be given
//	exact     a text keeps the spaces round it
//	single    one item may stand for a list of one
//	wrapped   a list may stand under this key of an object, beside a version
func Bind(what string, tree, target any) error {
	return bind(what, tree, reflect.ValueOf(target).Elem(), "")
}

// Lazy is a part of a document that is made only if it is bound.
type Lazy func() (any, error)

func bind(path string, tree any, to reflect.Value, tag reflect.StructTag) error {
	if tree == nil {
		return nil
	}
	if lazy, ok := tree.(Lazy); ok && to.Kind() != reflect.Interface {
		var err error
		if tree, err = lazy(); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if word, ok := tree.(Word); ok && to.Kind() == reflect.String {
		tree = string(word)
	} else if ok && to.Kind() != reflect.Pointer && to.Kind() != reflect.Slice {
		tree = word.Meaning()
	}
	switch to.Kind() {
	case reflect.Interface:
		to.Set(reflect.ValueOf(tree))
		return nil
	case reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return bind(path, tree, to.Elem(), tag)
	case reflect.Bool:
		b, ok := tree.(bool)
		to.SetBool(b)
		return must(ok, path, tree, "true or false")
	case reflect.Int:
		return bindInt(path, tree, to, tag)
	case reflect.Float64:
		return bindFloat(path, tree, to, tag)
	case reflect.String:
		return bindString(path, tree, to, tag)
	case reflect.Slice:
		return bindList(path, tree, to, tag)
	default:
		fields, ok := tree.(map[string]any)
		if !ok {
			return must(ok, path, tree, "an object")
		}
		if to.Kind() == reflect.Map {
			return bindMap(path, fields, to, tag)
		}
		return bindStruct(path, fields, to)
	}
}

func must(ok bool, path string, tree any, allowed string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("%s is %s, but must be %s", path, describe(tree), allowed)
}

func bindInt(path string, tree any, to reflect.Value, tag reflect.StructTag) error {
	low, high, allowed := int64(math.MinInt32), int64(math.MaxInt32), "a whole number"
	if text, ok := tag.Lookup("min"); ok {
		low, _ = strconv.ParseInt(text, 10, 64)
		allowed += " from " + text
	}
	if text, ok := tag.Lookup("max"); ok {
		high, _ = strconv.ParseInt(text, 10, 64)
		allowed += " to " + text
	}
	if low == high {
		allowed = tag.Get("min")
	}
	n, ok := tree.(int64)
	if f, isFloat := tree.(float64); isFloat && f == math.Trunc(f) && math.Abs(f) < 1e18 {
		n, ok = int64(f), true
	}
	if _, capped := tag.Lookup("max"); ok && n > high && !capped {
		return env.Errorf(env.LimitExceeded, "%s is %d, which is over every limit", path, n)
	}
	if text, quoted := tree.(string); quoted && strings.Trim(text, "0123456789") == "" {
		allowed += ", without quotes"
	}
	to.SetInt(n)
	return must(ok && low <= n && n <= high, path, tree, allowed)
}

// bindFloat needs both ends of the range.
func bindFloat(path string, tree any, to reflect.Value, tag reflect.StructTag) error {
	low, _ := strconv.ParseFloat(tag.Get("min"), 64)
	high, _ := strconv.ParseFloat(tag.Get("max"), 64)
	x, ok := tree.(float64)
	if n, whole := tree.(int64); whole {
		x, ok = float64(n), true
	}
	to.SetFloat(x)
	return must(ok && low <= x && x <= high, path, tree, fmt.Sprintf("a number from %v to %v", low, high))
}

func bindString(path string, tree any, to reflect.Value, tag reflect.StructTag) error {
	s, ok := tree.(string)
	enum, limited := tag.Lookup("enum")
	if !limited {
		if _, exact := tag.Lookup("exact"); !exact {
			s = strings.TrimSpace(s)
		}
		to.SetString(s)
		return must(ok, path, tree, "text")
	}
	words := strings.Split(enum, ",")
	at := prose.Find(words, s)
	to.SetString(words[max(at, 0)])
	return must(at >= 0, path, tree, "one of "+prose.List(words))
}

func bindList(path string, tree any, to reflect.Value, tag reflect.StructTag) error {
	if key, wrapped := tag.Lookup("wrapped"); wrapped && LookUp(tree, key) != nil {
		wrapper := reflect.New(reflect.StructOf([]reflect.StructField{
			{Name: "Version", Type: reflect.TypeFor[int](), Tag: `json:"version" min:"1" max:"1"`},
			{Name: "Items", Type: to.Type(), Tag: reflect.StructTag(fmt.Sprintf("json:%q", key))},
		})).Elem()
		err := bind(path, tree, wrapper, "")
		to.Set(wrapper.Field(1))
		return err
	}
	items, ok := tree.([]any)
	if _, single := tag.Lookup("single"); single && !ok {
		items, ok = []any{tree}, true
	}
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	for i, item := range items {
		at := fmt.Sprintf("%s[%d]%s", path, i, nameOf(item))
		if item == nil {
			return fmt.Errorf("%s is empty (in YAML a # starts a comment: put shapes in quotes)", at)
		}
		if err := bind(at, item, to.Index(i), tag); err != nil {
			return err
		}
	}
	return must(ok, path, tree, "a list")
}

// nameOf lets a message name a list's entry as its author would.
func nameOf(item any) string {
	if name, ok := LookUp(item, "name").(string); ok {
		return "(" + prose.Quote(name) + ")"
	}
	return ""
}

// LookUp returns an object's value for the key in any letter case, or nil.
func LookUp(tree any, key string) any {
	fields, _ := tree.(map[string]any)
	for name, value := range fields {
		if strings.EqualFold(name, key) {
			return value
		}
	}
	return nil
}

func bindMap(path string, fields map[string]any, to reflect.Value, tag reflect.StructTag) error {
	to.Set(reflect.MakeMap(to.Type()))
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		item, at := reflect.New(to.Type().Elem()).Elem(), path+"["+prose.Quote(key)+"]"
		if fields[key] == nil {
			return fmt.Errorf("%s is empty", at)
		}
		if err := bind(at, fields[key], item, tag); err != nil {
			return err
		}
		to.SetMapIndex(reflect.ValueOf(key), item)
	}
	return nil
}

func bindStruct(path string, values map[string]any, to reflect.Value) error {
	names, fields := Keys(to.Type())
	given := make([]string, len(fields))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		at := prose.Find(names, key)
		if at < 0 {
			return fmt.Errorf("%s has an unknown key %s: the keys are %s", path, prose.Quote(key), prose.List(names))
		}
		if given[at] != "" {
			return fmt.Errorf("%s has both %s and %s", path, prose.Quote(given[at]), prose.Quote(key))
		}
		given[at] = key
		if err := bind(path+"."+names[at], values[key], to.FieldByIndex(fields[at].Index), fields[at].Tag); err != nil {
			return err
		}
	}
	for at, field := range fields {
		if _, needed := field.Tag.Lookup("need"); needed && values[given[at]] == nil {
			return fmt.Errorf("%s has no %q", path, names[at])
		}
	}
	return nil
}

// Keys returns the keys that a struct has in a document, and their fields.
func Keys(t reflect.Type) (names []string, fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names, fields = append(names, name), append(fields, field)
		}
	}
	return names, fields
}
