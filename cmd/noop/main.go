// Noop is the benchmark's yardstick: an HTTP server that plays nothing. It reads
// each request to /N and answers with N bytes. It takes one address, as
// "longline serve --addr" does, and stops when standard input closes.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: noop 127.0.0.1:PORT | unix:PATH")
	}
	network := "tcp"
	addr, unix := strings.CutPrefix(os.Args[1], "unix:")
	if unix {
		network = "unix"
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), network, addr)
	if err != nil {
		log.Fatal(err)
	}
	// Untouched pages would all be the kernel's one page of zeros, always in cache.
	rows := []byte(strings.Repeat("longline", 4<<20))
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		size, _ := strconv.Atoi(r.URL.Path[1:])
		size = min(max(size, 0), len(rows))
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", strconv.Itoa(size))
		_, _ = w.Write(rows[:size])
	})}
	go func() { _ = server.Serve(listener) }()
	fmt.Println("listening on", listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Close()
}
