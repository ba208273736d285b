// Package ginmode clears GIN_MODE, since Gin panics before main on a value that it
// does not know, and the server sets its own mode anyway. Go initialises packages
// in the order of their paths once their imports are done; this one needs only
// syscall, so it comes before Gin, which needs much more.
package ginmode

import "syscall"

func init() { _ = syscall.Unsetenv("GIN_MODE") } //nolint:gochecknoinits // it must run before Gin's init
