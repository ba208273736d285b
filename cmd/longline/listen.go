package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

func (s *serveCommand) listen(ctx context.Context) (_ net.Listener, url string, err error) {
	if path, ok := strings.CutPrefix(s.Addr, "unix:"); ok {
		if s.TLSCert != "" {
			return nil, "", errors.New("--tls-cert cannot be used with a Unix socket")
		}
		if path == "" {
			return listenPrivately(ctx)
		}
		listener, err := listenUnix(ctx, path)
		return listener, s.Addr, err
	}
	addr, err := net.ResolveTCPAddr("tcp", s.Addr)
	if err != nil {
		return nil, "", fmt.Errorf("--addr must be HOST:PORT or unix:PATH: %w", err)
	}
	if !addr.IP.IsLoopback() && s.Token == "" && !s.AllowAnonymous {
		return nil, "", fmt.Errorf("%s reaches beyond this machine: give a --token, or --allow-anonymous to let anyone in", s.Addr)
	}
	s.LocalOnly = s.Token == "" && !s.AllowAnonymous
	var certificate tls.Certificate
	if s.TLSCert != "" {
		if certificate, err = tls.LoadX509KeyPair(s.TLSCert, s.TLSKey); err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return nil, "", err
	}
	if s.TLSCert == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	secure := tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
	return secure, "https://" + listener.Addr().String(), nil
}

// listenUnix takes over the socket that a killed server left, but no live one.
func listenUnix(ctx context.Context, path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
		if conn, err := new(net.Dialer).DialContext(ctx, "unix", path); err == nil {
			_ = conn.Close()
		} else if refused(err) {
			_ = os.Remove(path)
		}
	}
	return new(net.ListenConfig).Listen(ctx, "unix", path)
}

// refused reports whether nobody listens. Windows has a number of its own for that.
func refused(err error) bool {
	const onWindows = syscall.Errno(10061)
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, onWindows)
}

// privateListener takes its folder with it.
type privateListener struct {
	net.Listener
	dir string
}

func (l privateListener) Close() error {
	defer os.Remove(l.dir)
	return l.Listener.Close()
}

func listenPrivately(ctx context.Context) (_ net.Listener, url string, err error) {
	dir, err := os.MkdirTemp("", "longline-")
	if err != nil {
		return nil, "", err
	}
	path := filepath.Join(dir, "socket")
	listener, err := listenUnix(ctx, path)
	if err != nil {
		_ = os.Remove(dir)
	}
	return privateListener{listener, dir}, "unix:" + path, err
}
