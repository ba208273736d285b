package images

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"io"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"

	"longline/env/pace"
	"longline/env/picture"
)

// fonts has, by boldness, faces with the widths of the SVG's Helvetica.
var fonts = sync.OnceValues(func() (map[bool]*opentype.Font, error) {
	regular, regularErr := opentype.Parse(liberationsansregular.TTF)
	bold, boldErr := opentype.Parse(liberationsansbold.TTF)
	return map[bool]*opentype.Font{false: regular, true: bold}, errors.Join(regularErr, boldErr)
})

func drawPNG(ctx context.Context, p *picture.Picture) ([]byte, error) {
	faces, err := fonts()
	if err != nil {
		return nil, err
	}
	turn := pace.For(ctx)
	defer turn.Leave()
	c := gg.NewContext(int(p.Width), int(p.Height))
	paint := func(color picture.Color, how func()) {
		if color != "" {
			c.SetHexColor(string(color))
			how()
		}
	}
	for _, figure := range p.Figures {
		if err := turn.Next(); err != nil {
			return nil, err
		}
		switch f := figure.(type) {
		case picture.Box:
			c.DrawRoundedRectangle(f.X, f.Y, f.W, f.H, f.Radius)
			paint(f.Fill, c.FillPreserve)
			paint(f.Stroke, c.StrokePreserve)
		case picture.Polygon:
			for i := 0; i < len(f.Points); i += 2 {
				c.LineTo(f.Points[i], f.Points[i+1])
			}
			paint(f.Fill, c.FillPreserve)
		case picture.Label:
			face, err := opentype.NewFace(faces[f.Bold], &opentype.FaceOptions{Size: max(f.Size, 1), DPI: 72, Hinting: font.HintingNone})
			if err != nil {
				return nil, err
			}
			c.SetFontFace(face)
			paint(f.Color, func() { c.DrawStringAnchored(f.Text, f.X, f.Y, f.Align, 0) })
		}
		c.ClearPath()
	}
	var b bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(pacedWriter{&b, &turn}, c.Image())
	return b.Bytes(), err
}

// pacedWriter makes the encoder take turns too.
type pacedWriter struct {
	io.Writer
	turn *pace.Turn
}

func (w pacedWriter) Write(p []byte) (int, error) {
	if err := w.turn.Next(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
