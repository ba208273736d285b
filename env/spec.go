package env

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"longline/env/prose"
)

// Spec is all that a client needs to know of a game.
type Spec struct {
	Game string `json:"game"`
	// Version rises whenever the same seed and actions would give another frame.
	Version int `json:"version"`
	Players int `json:"players"`
	Config  any `json:"config"`
	// ContentHash stands for the config's content, in a game that has one.
	ContentHash string   `json:"content_hash,omitempty"`
	Rules       string   `json:"rules" doc:"the goal, the course of play and the meaning of each kind of move, for this config"`
	Actions     []string `json:"actions"`
	Layout
	MaxScore int      `json:"max_score"`
	Extras   []string `json:"extras"`
	// Instances lists, by their indices, those of the config's own that it deals.
	Instances []int `json:"instances,omitempty"`
	Grid      *Grid `json:"grid,omitempty"`
	Menu      *Menu `json:"menu,omitempty"`
	// State and Events describe the extras of those names.
	State  StateSpec `json:"state"`
	Events EventSpec `json:"events"`
}

// StateSpec names the parts of a row that has each seat's observation, in the order of the seats.
type StateSpec struct {
	Size   int     `json:"size"`
	Fields []Field `json:"fields"`
}

// DescribeState returns the spec of that row.
func (s *Spec) DescribeState() (state StateSpec) {
	for seat := range s.Players {
		for _, f := range s.Fields {
			f.Name, f.Offset, f.Doc = fmt.Sprintf("seat%d_%s", seat, f.Name), state.Size+f.Offset, ""
			state.Fields = append(state.Fields, f)
		}
		state.Size += s.ObsSize
	}
	return state
}

// Grid says which actions place a piece: orientation o at row r and column c is
// action First + (o·Rows + r)·Cols + c.
type Grid struct {
	First        int `json:"first"`
	Orientations int `json:"orientations"`
	Rows         int `json:"rows"`
	Cols         int `json:"cols"`
}

// Layout names the parts of an observation row.
type Layout struct {
	ObsSize int     `json:"obs_size"`
	Fields  []Field `json:"fields"`
}

// High returns the most that each byte can be, which scaled observations are divided by.
func (l *Layout) High() (high []float32) {
	for _, f := range l.Fields {
		high = append(high, slices.Repeat([]float32{float32(f.Max)}, f.Size())...)
	}
	return high
}

// Field is a run of bytes in an observation, in C order, each at most Max.
type Field struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Shape  []int  `json:"shape"`
	Max    int    `json:"max"`
	Doc    string `json:"doc"`
}

// Size is the number of bytes in the field.
func (f Field) Size() int {
	size := 1
	for _, n := range f.Shape {
		size *= n
	}
	return size
}

// Add appends a field, of one byte if no shape is given, and returns its offset.
func (l *Layout) Add(name string, limit int, doc string, shape ...int) int {
	if len(shape) == 0 {
		shape = []int{1}
	}
	f := Field{Name: name, Offset: l.ObsSize, Shape: shape, Max: min(max(limit, 1), 255), Doc: doc}
	l.Fields = append(l.Fields, f)
	l.ObsSize += f.Size()
	return f.Offset
}

// AddStruct appends a field for each byte, or array of bytes, of a struct. Its name
// is the prefix and the Go name in snake case, and limits has its max by that.
func (l *Layout) AddStruct(prefix string, v any, limits map[string]int) {
	for _, f := range reflect.VisibleFields(reflect.TypeOf(v)) {
		name := strings.ToLower(wordStart.ReplaceAllString(f.Name, "${1}_$2"))
		if !f.Anonymous {
			l.Add(prefix+name, limits[name], f.Tag.Get("doc"), int(f.Type.Size()))
		}
	}
}

var wordStart = regexp.MustCompile("([a-z])([A-Z])")

// Names spells the actions of a mask.
func (s *Spec) Names(m Mask) []string {
	return prose.Each(slices.Collect(m.All()), func(action int) string { return s.Actions[action] })
}

// HashContent returns a [Spec.ContentHash]. Networks store it, so the same content must always give the same.
func HashContent(content any) string {
	text, _ := json.Marshal(content) // it has only texts and numbers
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12])
}
