package api

import (
	"io/fs"
	"net/http"
	"path"

	"longline/api/viewer"
)

// viewerRoutes serve the page's files, which need no token.
func viewerRoutes() (routes []route) {
	names, _ := fs.Glob(viewer.Files, "*") // the pattern is valid
	for _, name := range names {
		rt := route{method: http.MethodGet, path: "/viewer/" + name, name: "viewer", public: true, handle: func(r *request) error {
			data, err := viewer.Files.ReadFile(name)
			if err == nil {
				r.Header("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
				r.sendBytes(http.StatusOK, viewer.MediaTypes[path.Ext(name)], data)
			}
			return err
		}}
		if name == "index.html" {
			rt.path = "/"
		}
		routes = append(routes, rt)
	}
	return routes
}
