// Package picture describes a drawing once, for the encoders of SVG and PNG.
package picture

import "unicode/utf8"

// Color is "#rrggbb", or "#rrggbbaa". The empty color is not drawn.
type Color string

// The colors that every game shares.
const (
	Cloth  Color = "#eef2f5"
	Paper  Color = "#ffffff"
	Ink    Color = "#1b2a38"
	Faint  Color = "#5d6f7f"
	Line   Color = "#cdd7df"
	Navy   Color = "#16344d"
	Mist   Color = "#c3d6e5"
	Accent Color = "#d9730d"
	shade  Color = "#00000024"
)

var palette = []Color{
	"#f4a3a0", "#8fc1e8", "#f6c26b", "#9fd39b", "#c5aee6", "#7fd3cd", "#eba6d0", "#d4b48c",
	"#cfdc7a", "#a5b1f0", "#f9b089", "#b7c9a8", "#e6dd9c", "#9ed9f2", "#d9a7ac", "#b8e6c9",
}

// Hue is the i-th of a series of colors that are easy to tell apart and that Ink shows on.
func Hue(i int) Color { return palette[i%len(palette)] }

// Picture is figures in the order that they are drawn. Y runs down.
type Picture struct {
	Width, Height float64
	Figures       []Figure
	// Buttons, Target and Spots say what can be clicked. They are not drawn.
	Buttons []Button
	Target  *Target
	Spots   []Spot
	// The rest is for a page that shows the picture in other ways. Its first three are the texts at the top.
	Headline, Piles, Prompt string
	Panes                   []Pane
	Parts                   []Part
}

// Figure is a [Box], a [Polygon] or a [Label].
type Figure interface{ figure() }

// Rect is an area.
type Rect struct{ X, Y, W, H float64 }

// Box is a rectangle with rounded corners.
type Box struct {
	Rect
	Radius       float64
	Fill, Stroke Color
}

// Polygon is a filled outline, as x and y by turns.
type Polygon struct {
	Points []float64
	Fill   Color
}

// Label is one line of text whose baseline is at Y.
type Label struct {
	X, Y float64
	Text string
	Style
}

func (Box) figure()     {}
func (Polygon) figure() {}
func (Label) figure()   {}

// Style is how a label looks.
type Style struct {
	Size  float64
	Color Color
	Bold  bool
	// Align is the share of the text left of X: 0, 0.5 or 1.
	Align float64
}

// The styles that every game shares.
var (
	Title = Style{Size: 15, Color: Ink, Bold: true}
	Body  = Style{Size: 13, Color: Ink}
	Note  = Style{Size: 11.5, Color: Faint}
)

// Centered puts the middle of the text at X.
func (s Style) Centered() Style { s.Align = 0.5; return s }

// Right puts the end of the text at X.
func (s Style) Right() Style { s.Align = 1; return s }

// Button is an area that stands for whichever of its actions is legal.
type Button struct {
	Rect
	Actions []int
}

// Spot shows what a placing action would do in a game without a grid. Those of one Place differ in how the item is turned.
type Spot struct {
	Action int `json:"action"`
	Place  int `json:"place"`
	// Faces are outlines, as x and y by turns.
	Faces [][]float64 `json:"faces"`
}

// Target is the first square of the spec's grid, and the piece that the viewer is to place on it. Without a grid, it is the area of the spots.
type Target struct {
	X, Y, Square float64
	Shape        []string
	Color        Color
}

// NewPage starts a picture with a headline, the state of the piles, and a prompt.
func NewPage(width, height float64, headline, piles, prompt string) *Picture {
	p := &Picture{Width: width, Height: height, Headline: headline, Piles: piles, Prompt: prompt}
	p.Box(Rect{0, 0, width, height}, 0, Cloth, "")
	p.Box(Rect{0, 0, width, Top - Gap}, 0, Navy, "")
	p.Text(Margin, 25, width*0.3, headline, Style{Size: 17, Color: Paper, Bold: true})
	p.Text(width-Margin, 25, width*0.64, piles, Style{Size: 12.5, Color: Mist}.Right())
	p.Text(Margin, 48, width-2*Margin, prompt, Style{Size: 14.5, Color: "#ffd9a8"})
	return p
}

// The page: where content starts, and the space around and between panels.
const (
	Top    = 72
	Margin = 14
	Gap    = 10
)

// Box draws a rounded rectangle.
func (p *Picture) Box(r Rect, radius float64, fill, stroke Color) {
	p.Figures = append(p.Figures, Box{r, radius, fill, stroke})
}

// Panel draws a white card, marked if it is active.
func (p *Picture) Panel(r Rect, active bool) {
	if active {
		p.Box(Rect{r.X - 2, r.Y - 2, r.W + 4, r.H + 4}, 10, Accent, "")
	}
	p.Box(r, 8, Paper, Line)
}

// Polygon fills an outline.
func (p *Picture) Polygon(fill Color, points ...float64) {
	p.Figures = append(p.Figures, Polygon{points, fill})
}

// Text writes a line within width: smaller if need be, and cut short if it would be too small to read.
func (p *Picture) Text(x, y, width float64, text string, style Style) {
	const smallest = 9
	if text == "" {
		return
	}
	if natural := Width(text, style); natural > width {
		style.Size = max(style.Size*width/natural, min(style.Size, smallest))
	}
	if letters, room := []rune(text), int(width/Width("x", style)+0.01); len(letters) > room {
		text = string(letters[:max(room-1, 1)]) + "…"
	}
	p.Figures = append(p.Figures, Label{x, y, text, style})
}

// Width guesses how wide the text is in a sans-serif font.
func Width(text string, style Style) float64 {
	perLetter := 0.5
	if style.Bold {
		perLetter = 0.56
	}
	return perLetter * style.Size * float64(utf8.RuneCountInString(text))
}

// Chip draws text on a colored tag.
func (p *Picture) Chip(r Rect, text string, fill Color) {
	p.Box(r, 5, fill, "")
	p.Text(r.X+r.W/2, r.Y+r.H/2+4, r.W-6, text, Style{Size: 12, Color: Ink}.Centered())
}

// Button makes an area clickable.
func (p *Picture) Button(r Rect, actions ...int) { p.Buttons = append(p.Buttons, Button{r, actions}) }

// Squares draws one piece on a grid at x and y. Its squares are joined, so that
// two pieces of one color still read as two.
func (p *Picture) Squares(x, y, side float64, rows, cols int, has func(row, col int) bool, fill Color) {
	inset := side / 16
	var marks []Rect
	for i := range rows * cols {
		row, col := i/cols, i%cols
		if !has(row, col) {
			continue
		}
		r := Rect{x + float64(col)*side + inset, y + float64(row)*side + inset, side - 2*inset, side - 2*inset}
		right, below := has(row, col+1), has(row+1, col)
		wide, tall := r, r
		if right {
			wide.W += side
		}
		if below {
			tall.H += side
		}
		if right && below && has(row+1, col+1) {
			wide.H += side
		}
		p.Box(wide, 0, fill, "")
		p.Box(tall, 0, fill, "")
		marks = append(marks, Rect{r.X + 1.5*inset, r.Y + 1.5*inset, r.W - 3*inset, r.H - 3*inset})
	}
	for _, mark := range marks { // so that the squares can be counted
		p.Box(mark, inset, shade, "")
	}
}

// Piece draws a shape of that size in the middle of an area, as large as side allows.
func (p *Picture) Piece(in Rect, side float64, rows, cols int, has func(row, col int) bool, fill Color) {
	side = min(side, in.W/float64(cols), in.H/float64(rows))
	p.Squares(in.X+(in.W-side*float64(cols))/2, in.Y+(in.H-side*float64(rows))/2, side, rows, cols, has, fill)
}

// Arrow draws the mark of a piece that may not be turned, with its tip at x and y.
func (p *Picture) Arrow(x, y float64) {
	p.Polygon(Ink, x, y, x+6, y+8, x+2, y+8, x+2, y+15, x-2, y+15, x-2, y+8, x-6, y+8)
}
