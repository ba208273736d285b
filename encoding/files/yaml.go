package files

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"longline/encoding/wire"
)

// unquoted marks, on their way through the library, the scalars that stood without quotes.
// What such a word means depends on the key that it is given for: see [wire.Word].
const unquoted = "\x00"

func parseYAML(data []byte) (any, error) {
	tokens := lexer.Tokenize(string(data) + "\n")
	for _, t := range tokens {
		if t.Prev != nil && slices.Contains([]token.Type{token.TagType, token.AnchorType, token.AliasType}, t.Prev.Type) || inDirective(t) {
			continue
		}
		plain := t.Type == token.StringType && (t.Prev == nil || t.Prev.Type != token.LiteralType && t.Prev.Type != token.FoldedType)
		if _, text := wire.Word(t.Value).Meaning().(string); !text && (plain || slices.Contains(typedScalars, t.Type)) {
			t.Type, t.Value = token.StringType, unquoted+t.Value
		}
	}
	file, err := parser.Parse(tokens, 0)
	var trees []any
	for i := 0; err == nil && i < len(file.Docs); i++ {
		var tree any
		if body := file.Docs[i].Body; body != nil {
			err = yaml.NodeToValue(body, &tree)
		}
		if tree != nil {
			trees = append(trees, tree)
		}
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("neither JSON nor YAML: %s", strings.ReplaceAll(yaml.FormatError(err, false, false), `\x00`, ""))
	case len(trees) > 1:
		return nil, errors.New("the YAML holds more than one document: join them, or keep one")
	}
	budget := 4*len(data) + 1<<16
	return fromYAML(append(trees, nil)[0], wire.FileLimits.Depth, &budget)
}

// inDirective reports whether the token is the version in a line such as "%YAML 1.2".
func inDirective(t *token.Token) bool {
	return t.Prev != nil && t.Prev.Prev != nil && t.Prev.Prev.Type == token.DirectiveType
}

var typedScalars = []token.Type{token.BoolType, token.IntegerType, token.OctetIntegerType, token.HexIntegerType, token.BinaryIntegerType, token.FloatType}

// fromYAML copies a tree into the types of [wire.Value.Tree]. The budget stops aliases
// from making a small file huge.
func fromYAML(tree any, depth int, budget *int) (_ any, err error) {
	*budget--
	if *budget < 0 || depth < 0 {
		return nil, errors.New("the YAML nests too deeply, or its aliases expand too far")
	}
	switch v := tree.(type) {
	case []any:
		items := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			items[i], err = fromYAML(v[i], depth-1, budget)
		}
		return items, err
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			if fields[strings.TrimPrefix(key, unquoted)], err = fromYAML(field, depth-1, budget); err != nil {
				break
			}
		}
		return fields, err
	case string:
		if word, marked := strings.CutPrefix(v, unquoted); marked {
			return wire.Word(word), nil
		}
	case uint64:
		if v <= math.MaxInt64 {
			return int64(v), nil
		}
	case int:
		return int64(v), nil
	}
	return tree, nil
}
