package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASmallFileCannotBecomeHuge(t *testing.T) {
	aliases := []byte("a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n")
	for i := range 6 {
		aliases = fmt.Appendf(aliases, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	_, err := Parse(aliases, false)
	require.ErrorContains(t, err, "aliases expand too far")
	_, err = Parse([]byte("// deep\n"+strings.Repeat("[", 1<<20)), true)
	require.ErrorContains(t, err, "nested more than 32 deep")
}
