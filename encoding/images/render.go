// Package images writes pictures as SVG and PNG, and summaries as charts.
package images

import (
	"context"

	"longline/env"
	"longline/env/picture"
)

// Formats are the formats that a position can be drawn in.
var Formats = []string{"text", "svg", "png"}

// MemoryFor bounds what a rendering holds while it is drawn, where that is much.
func MemoryFor(format string) int64 {
	if format == "png" {
		return 8 << 20 // a million pixels, the encoder's tables and the glyphs
	}
	return 0
}

// Render draws what the seat may know.
func Render(ctx context.Context, s env.State, seat int, format string) (data []byte, mediaType string, err error) {
	if format == "svg" || format == "png" {
		return Encode(ctx, s.(env.Drawer).Picture(seat), format)
	}
	return []byte(s.(env.Texter).Text(seat)), "text/plain; charset=utf-8", nil
}

// Encode writes the picture as "svg", or else as PNG.
func Encode(ctx context.Context, p *picture.Picture, format string) (data []byte, mediaType string, err error) {
	if format == "svg" {
		return SVG(p), "image/svg+xml", nil
	}
	data, err = drawPNG(ctx, p)
	return data, "image/png", err
}
