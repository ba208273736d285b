package files

import (
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/files/filetest"
)

func TestCreateLosesNothingOnFailure(t *testing.T) {
	path := filetest.Save(t, "games.jsonl", "earlier")
	require.Error(t, Create(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return io.ErrUnexpectedEOF
	}))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(data))
}
