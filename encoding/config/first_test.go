package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env/kalapaniikki"
)

func contentOf(t *testing.T, config any) kalapaniikki.Content {
	t.Helper()
	g, err := Game("kalapaniikki", config)
	require.NoError(t, err)
	return g.Config.(kalapaniikki.Config).Content
}

func TestTheFirstContentHasAName(t *testing.T) {
	g, err := Game("kalapaniikki", map[string]any{"Content": "First"})
	require.NoError(t, err)
	assert.Equal(t, "87dd27b4b1f0f7643d85dbb3", g.ContentHash, "networks record it, so it never changes")
	_, err = Game("fleet", map[string]any{"content": "first"})
	assert.ErrorContains(t, err, "config.content")
}

func TestWhatAConfigLeavesOutIsOfItsOwnRelease(t *testing.T) {
	quests := []any{map[string]any{"name": "snack", "vp": int64(1), "fish": map[string]any{"roach": int64(1)}}}
	partial := map[string]any{"CONTENT": map[string]any{"Quests": quests}}
	today, first := contentOf(t, nil), contentOf(t, map[string]any{"content": "first"})
	require.NotEqual(t, today.Gear, first.Gear)

	assert.Equal(t, first, contentOf(t, WithFirstContent("kalapaniikki", nil)))
	stored := contentOf(t, WithFirstContent("kalapaniikki", partial))
	assert.Equal(t, first.Gear, stored.Gear)
	assert.Len(t, stored.Quests, 1)
	assert.Equal(t, today.Gear, contentOf(t, partial).Gear)
}
