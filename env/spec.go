package env

// Spec is all that a client needs to know of a game.
type Spec struct {
	Game string `json:"game"`
	// Version rises whenever the same seed and actions would give another frame.
	Version int      `json:"version"`
	Players int      `json:"players"`
	Config  any      `json:"config"`
	Actions []string `json:"actions"`
	Layout
	MaxScore int      `json:"max_score"`
	Extras   []string `json:"extras"`
	Grid     *Grid    `json:"grid,omitempty"`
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

// Named returns "verb name" for each name: one block of an action table.
func Named(verb string, names ...string) []string {
	actions := make([]string, len(names))
	for i, name := range names {
		actions[i] = verb + " " + name
	}
	return actions
}
