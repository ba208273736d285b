package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASmallFileCannotBecomeHuge(t *testing.T) {
	aliases := []byte("a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n")
	for i := range 6 {
		aliases = fmt.Appendf(aliases, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	_, err := Parse(aliases, nil, false)
	require.ErrorContains(t, err, "aliases expand too far")
	_, err = Parse([]byte("// deep\n"+strings.Repeat("[", 1<<20)), nil, true)
	require.ErrorContains(t, err, "nested more than 32 deep")
}

func TestJSONLinesAreAListAndABrokenOneIsNamed(t *testing.T) {
	for _, named := range []bool{true, false} {
		tree, err := Parse([]byte("# two\n/* of\n them */\n{\"a\": 1}\r\n\r\n{\"a\": 2,}\n"), nil, named)
		require.NoError(t, err)
		assert.Equal(t, []any{map[string]any{"a": int64(1)}, map[string]any{"a": int64(2)}}, tree)
		_, err = Parse([]byte("{\"a\": 1}\n\n{\"a\": x}\n"), nil, named)
		assert.ErrorContains(t, err, "line 3: broken JSON at column 7")
	}
}
