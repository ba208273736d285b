package envtest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
)

// View compares observations with values that a test has worked out by hand.
type View struct {
	t    *testing.T
	game *env.Game
	// lit has the fields that were compared with something other than zeros.
	lit map[string]bool
}

// NewView returns a view of the game's observations.
func NewView(t *testing.T, g *env.Game) *View {
	t.Helper()
	return &View{t, g, map[string]bool{}}
}

// seatPrefix marks the fields that repeat for each seat.
var seatPrefix = regexp.MustCompile(`^p\d_`)

// Shows checks some fields of what the seat sees.
func (v *View) Shows(s env.State, seat int, want map[string][]byte) {
	v.t.Helper()
	row, got := make([]byte, v.game.ObsSize), map[string][]byte{}
	s.Observe(seat, row)
	for _, f := range v.game.Fields {
		if values, asked := want[f.Name]; asked {
			got[f.Name] = row[f.Offset:][:f.Size()]
			if slices.Max(values) > 0 {
				v.lit[seatPrefix.ReplaceAllString(f.Name, "")] = true
			}
		}
	}
	assert.Equal(v.t, want, got)
}

// CoveredEveryField fails if some field could be all zeros and not be noticed.
func (v *View) CoveredEveryField() {
	v.t.Helper()
	for _, f := range v.game.Fields {
		assert.True(v.t, v.lit[seatPrefix.ReplaceAllString(f.Name, "")], "no check lights up the field %s", f.Name)
	}
}

// Digits spells a field with a digit for each byte. Spaces are for the reader.
func Digits(text string) (field []byte) {
	for _, digit := range []byte(strings.ReplaceAll(text, " ", "")) {
		field = append(field, digit-'0')
	}
	return field
}

// Ones is a field of that size, with a 1 at each of the places.
func Ones(size int, places ...int) []byte {
	field := make([]byte, size)
	for _, place := range places {
		field[place] = 1
	}
	return field
}
