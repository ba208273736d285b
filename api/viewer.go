package api

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed viewer
var viewer embed.FS

// viewerTypes does not come from package mime, which on Windows asks the registry.
var viewerTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// viewerRoutes serve the page's files, which hold no secret and need no token.
func viewerRoutes() (routes []route) {
	names, _ := fs.Glob(viewer, "viewer/*") // the pattern is valid
	for _, name := range names {
		rt := route{method: http.MethodGet, path: "/" + name, name: "viewer", public: true, handle: func(r *request) error {
			data, err := viewer.ReadFile(name)
			if err == nil {
				r.Header("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
				r.sendBytes(http.StatusOK, viewerTypes[path.Ext(name)], data)
			}
			return err
		}}
		if name == "viewer/index.html" {
			rt.path = "/"
		}
		routes = append(routes, rt)
	}
	return routes
}
