package tables

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env/table"
)

func TestNamesStayTextInCSV(t *testing.T) {
	var b strings.Builder
	require.NoError(t, WriteCSV(&b, table.Table{Columns: []string{"name", "n"}, Rows: [][]any{{"=1+1", -1}, {"@a,\"b\"", nil}, {"pike", 0.5}}}))
	assert.Equal(t, "name,n\n'=1+1,-1\n\"'@a,\"\"b\"\"\",\npike,0.5\n", b.String())
}
