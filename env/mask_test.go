package env

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyFindsOneActionAndNeitherNoneNorTwo(t *testing.T) {
	const actions = 3 * 64
	_, only := NewMask(actions).Only()
	require.False(t, only)
	for a := range actions {
		for b := range actions {
			m := NewMask(actions)
			m.Add(a)
			m.Add(b)
			if action, only := m.Only(); only != (a == b) || only && action != a {
				t.Fatalf("of %d and %d, Only gives %d, %v", a, b, action, only)
			}
		}
	}
}
