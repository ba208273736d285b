package images

import (
	"fmt"
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"longline/env/prose"
	"longline/env/report"
)

// WriteChart draws a summary as PNG: a panel for each mean, with 95% intervals.
func WriteChart(w io.Writer, s report.Summary) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	var panels []*plot.Plot
	for _, column := range append([]string{"share"}, s.Of...) {
		panel, err := chartPanel(s, column)
		if err != nil {
			return err
		}
		panels = append(panels, panel)
	}
	canvas := vgimg.NewWith(vgimg.UseDPI(144), vgimg.UseWH(vg.Length(len(panels))*250, 80+vg.Length(len(s.Groups))*16))
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 16, PadLeft: 8, PadRight: 12, PadTop: 8, PadBottom: 8}
	for i, tile := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(canvas))[0] {
		panels[i].Draw(tile)
	}
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

func chartPanel(s report.Summary, column string) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text = s.Title() + ": " + s.Heading(column)
	if len(s.Groups) == 0 {
		return p, nil
	}
	var points struct {
		plotter.XYs
		plotter.XErrors
	}
	var keys []string
	for i := range s.Groups {
		g := s.Groups[len(s.Groups)-1-i]
		e, isMean := g.Means[column]
		if !isMean {
			e = g.Share
		}
		keys = append(keys, fmt.Sprintf("%.24s", prose.Printable(fmt.Sprint(g.Key))))
		if !e.CI95.Bounded() { // a dot without a bar
			e.CI95 = report.Interval{e.Mean, e.Mean}
		}
		points.XYs = append(points.XYs, plotter.XY{X: e.Mean, Y: float64(i)})
		points.XErrors = append(points.XErrors, struct{ Low, High float64 }{e.Mean - e.CI95[0], e.CI95[1] - e.Mean})
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return nil, err
	}
	bars, err := plotter.NewXErrorBars(points)
	if err != nil {
		return nil, err
	}
	dots.Shape, dots.Color = draw.CircleGlyph{}, color.RGBA{0xd9, 0x73, 0x0d, 0xff}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{0xe0}, color.Gray{0xe0}
	p.Add(grid, bars, dots)
	p.NominalY(keys...)
	p.Y.Min, p.Y.Max = -0.5, float64(len(keys))-0.5
	return p, nil
}
