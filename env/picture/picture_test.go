package picture

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextStaysWithinItsWidth(t *testing.T) {
	var p Picture
	p.Text(0, 0, 60, "short", Body)
	p.Text(0, 0, 60, "a good deal longer", Body)
	assert.Equal(t, Body, p.Figures[0].(Label).Style)
	long := p.Figures[1].(Label)
	assert.LessOrEqual(t, Width(long.Text, long.Style), 60.001)
}
