package wire

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Word is a value that somebody typed without quotes, in YAML or on the command line.
// Where text is wanted it is that text, and elsewhere its Meaning.
type Word string

// Meaning is the truth value or number that people mean by the word, or else its text.
// Leading zeros are only padding: 010 is ten.
func (w Word) Meaning() any {
	text := strings.ToLower(strings.TrimSpace(string(w)))
	switch text {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	}
	digits := strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return n
	}
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
		return f
	}
	return string(w)
}

// MarshalJSON writes the word's meaning.
func (w Word) MarshalJSON() ([]byte, error) { return json.Marshal(w.Meaning()) }
