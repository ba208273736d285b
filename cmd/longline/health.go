package main

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"time"

	"longline/cmd/longline/dial"
)

// healthCommand is for a container's health check, which has no curl. It finds
// the server by the variables that the server itself was started with.
type healthCommand struct {
	Addr    string `default:"127.0.0.1:8642" env:"LONGLINE_ADDR" help:"The server's --addr."`
	TLSCert string `env:"LONGLINE_TLS_CERT" help:"Its --tls-cert, if it has one." placeholder:"FILE"`
}

func (h *healthCommand) Run(c *console) error {
	transport, url := dial.Transport(h.Addr)
	if h.TLSCert != "" {
		// The certificate names the public host, and this request carries no secret.
		transport.TLSClientConfig, url = &tls.Config{InsecureSkipVerify: true}, "https://"+h.Addr //nolint:gosec // see above
	}
	request, err := http.NewRequestWithContext(c.ctx, http.MethodGet, url+"/healthz", nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: transport, Timeout: 3 * time.Second}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	fmt.Fprintln(c.out, "ok")
	return nil
}
