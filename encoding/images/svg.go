package images

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"longline/env/picture"
)

// SVG writes a picture. What can be clicked is in unpainted rectangles with
// data attributes, which docs/http.md describes.
func SVG(p *picture.Picture) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" font-family="Helvetica, Arial, sans-serif">`, p.Width, p.Height)
	rect := func(r picture.Rect) {
		fmt.Fprintf(&b, "\n"+`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f"`, r.X, r.Y, max(r.W, 0), max(r.H, 0))
	}
	for _, figure := range p.Figures {
		switch f := figure.(type) {
		case picture.Box:
			rect(f.Rect)
			fmt.Fprintf(&b, ` rx="%.1f" fill="%s" stroke="%s"/>`, f.Radius, cmp.Or(f.Fill, "none"), cmp.Or(f.Stroke, "none"))
		case picture.Polygon:
			fmt.Fprintf(&b, "\n"+`<polygon points="%s" fill="%s"/>`, strings.Trim(fmt.Sprintf("%.1f", f.Points), "[]"), f.Fill)
		case picture.Label:
			anchor, weight := [...]string{"start", "middle", "end"}[int(2*f.Align)], map[bool]string{true: "bold", false: "normal"}[f.Bold]
			fmt.Fprintf(&b, "\n"+`<text x="%.1f" y="%.1f" font-size="%.1f" font-weight="%s" text-anchor="%s" fill="%s">`, f.X, f.Y, max(f.Size, 0), weight, anchor, f.Color)
			_ = xml.EscapeText(&b, []byte(f.Text)) // a buffer cannot fail
			b.WriteString("</text>")
		}
	}
	for _, button := range p.Buttons {
		rect(button.Rect)
		fmt.Fprintf(&b, ` rx="6" fill="none" data-actions="%s"/>`, strings.Trim(fmt.Sprint(button.Actions), "[]"))
	}
	if t := p.Target; t != nil {
		rect(picture.Rect{X: t.X, Y: t.Y, W: t.Square, H: t.Square})
		fmt.Fprintf(&b, ` fill="none" data-shape="%s" data-color="%s"/>`, strings.Join(t.Shape, " "), t.Color)
	}
	b.WriteString("\n</svg>\n")
	return b.Bytes()
}
