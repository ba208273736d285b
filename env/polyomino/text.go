package polyomino

import (
	"strconv"
	"strings"

	"longline/env/prose"
)

// ExplainPlace is the part of a game's rules that says what the actions of a [Grid] mean.
const ExplainPlace = `A piece is drawn with "#" for its squares. The move "place O R C" packs it in orientation O, with the top left corner of its drawing at row R and column C. ` +
	`That corner counts even where the drawing has a "." there. Rows are numbered from 0 at the top, and columns from 0 at the left. ` +
	`Orientations 0 to 3 are the piece turned so many quarters clockwise, and 4 to 7 are its mirror image turned likewise. Each that you may use is drawn for you on your turn. ` +
	`For example, if orientation 1 is ".#" above "##", then "place 1 2 0" covers row 2, column 1, and row 3, columns 0 and 1.`

// Numbered spaces out a drawing, and puts the columns' numbers above it and the rows' beside it.
func Numbered(lines []string) []string {
	margin, width := len(strconv.Itoa(len(lines)-1)), 1+len(strconv.Itoa(len([]rune(lines[0]))-1))
	padded := func(text []byte, number, size int) []byte {
		digits := strconv.Itoa(number)
		return append(append(text, "     "[:size-len(digits)]...), digits...)
	}
	text := append(make([]byte, 0, 256), "     "[:margin]...)
	for col := range []rune(lines[0]) {
		text = padded(text, col, width)
	}
	for row, line := range lines {
		text = padded(append(text, '\n'), row, margin)
		for _, mark := range line {
			text = append(append(text, "     "[:width-1]...), string(mark)...)
		}
	}
	return strings.Split(string(text), "\n")
}

// DrawPoses draws, under their numbers, those of the piece's orientations that fit the free squares. It is empty if none does.
func (p *Piece) DrawPoses(free Set) string {
	var blocks [][]string
	anchors := Set(new(Room)[:len(free)])
	for i := range p.Poses {
		pose := &p.Poses[i]
		if pose.AnchorsOn(anchors, free); anchors.Count() > 0 {
			blocks = append(blocks, append([]string{"O=" + strconv.Itoa(pose.Orientation)}, p.Oriented(pose.Orientation).Lines()...))
		}
	}
	return prose.If(blocks != nil, "The orientations that fit, for \"place O row column\":\n") + prose.SideBySide(blocks...)
}

// Label says in plain words where the nth of the grid's actions puts a piece.
func (g Grid) Label(n int) string {
	turn := [...]string{"", ", turned right", ", upside down", ", turned left"}[n/g.Area()%4]
	return "Row " + strconv.Itoa(n/g.Cols%g.Rows) + ", column " + strconv.Itoa(n%g.Cols) + prose.If(n/g.Area() >= 4, ", mirrored") + turn
}
