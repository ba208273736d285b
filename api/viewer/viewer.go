// Package viewer is the page on which people play, watch and replay games.
package viewer

import "embed"

// Files are the page's. They hold no secret.
//
//go:embed *.html *.css *.js *.svg
var Files embed.FS

// MediaTypes goes by file ending. It does not come from package mime, which on Windows asks the registry.
var MediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}
