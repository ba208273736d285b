//go:build !linux

package local

import (
	"errors"
	"net"
)

// Link cannot be had on this system.
type Link struct{}

// Open fails.
func Open(*Layout, bool) (*Link, error) { return nil, errors.ErrUnsupported }

// Offer fails.
func (*Link) Offer(*net.UnixConn, string) error { return errors.ErrUnsupported }

// Serve fails.
func (*Link) Serve(Handler) error { return errors.ErrUnsupported }

// Close does nothing.
func (*Link) Close() {}
