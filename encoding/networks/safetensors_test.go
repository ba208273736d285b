package networks

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

const (
	ours   = `"__metadata__": {"longline": "{\"version\": 1, \"game\": \"fleet\"}"}`
	weight = `"layers.0.weight": {"dtype": "F16", "shape": [1, 2], "data_offsets": [0, 4]}`
	bias   = `"layers.0.bias": {"dtype": "BF16", "shape": [1], "data_offsets": [4, 6]}`
	header = "{" + ours + "," + weight + "," + bias + "}"
	data   = "\x00\x3e\x00\xc0" + "\x20\x40" // 1.5 and -2, and 2.5
)

func file(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func changed(old, text string) []byte { return file(strings.Replace(header, old, text, 1), data) }

func TestHalfSizedNumbersAreRead(t *testing.T) {
	h, err := ReadHeader(file(header, data))
	require.NoError(t, err)
	assert.Equal(t, []float32{1.5, -2}, h.numbers(h.layers[0][0]))
	assert.Equal(t, []float32{2.5}, h.numbers(h.layers[0][1]))
}

func TestDoublesAreRead(t *testing.T) {
	const doubles = `"layers.0.weight": {"dtype": "F64", "shape": [1, 2], "data_offsets": [6, 22]}`
	numbers, err := binary.Append([]byte(data), binary.LittleEndian, []float64{0.1, -2})
	require.NoError(t, err)
	h, err := ReadHeader(file(strings.Replace(header, weight, doubles, 1), string(numbers)))
	require.NoError(t, err)
	assert.Equal(t, []float32{0.1, -2}, h.numbers(h.layers[0][0]))
}

func TestABadFileIsRefusedWithTheCause(t *testing.T) {
	for words, bad := range map[string][]byte{
		"not a safetensors file":           []byte("PK\x03\x04 as in a policy.pt"),
		"header is cut off":                file(header, data)[:20],
		"broken JSON":                      file("{,", ""),
		`no key "longline"`:                changed("longline", "format"),
		"version 3, and this release":      changed(`\": 1`, `\": 3`),
		"relu":                             changed(`\"game`, `\"activation\": \"gelu\", \"game`),
		"no tensor layers.0.bias, but has": changed("0.bias", "0.gain"),
		`the type "I16"`:                   changed("F16", "I16"),
		"the shape [2], but must":          changed("[1, 2]", "[2]"),
		"does not lie within the file":     file(header, data[:5]),
		"but its weight is [2, 1]":         changed("[1, 2]", "[2, 1]"),
		"NaN":                              file(header, "\x00\x7e"+data[2:]),
		"over the limit of 64 MiB":         make([]byte, MaxSize+1),
		"layers take more than the limit":  file("{"+ours+`,"layers.0.weight": {"dtype": "F16", "shape": [1, 1000000], "data_offsets": [0, 2000000]},`+bias+"}", strings.Repeat("\x00", 2e6)),
	} {
		_, err := Read(bad)
		require.ErrorContains(t, err, words)
		want := env.InvalidNetwork
		if strings.Contains(words, "limit") {
			want = env.LimitExceeded
		}
		assert.Equal(t, want, codeOf(t, err), words)
	}
}

func FuzzNetwork(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1/fleet.safetensors")
	require.NoError(f, err)
	f.Add(sample)
	f.Add(file(header, data))
	f.Fuzz(func(t *testing.T, file []byte) {
		if n, err := Read(file); err == nil {
			require.Equal(t, file, n.Bytes)
		} else {
			require.Contains(t, []env.Code{env.InvalidNetwork, env.LimitExceeded}, codeOf(t, err), err)
		}
	})
}

func codeOf(t *testing.T, err error) env.Code {
	t.Helper()
	var coded *env.Error
	require.ErrorAs(t, err, &coded)
	return coded.Code
}
