package api

import (
	"crypto/subtle"
	"net/netip"
	"net/url"
	"strings"

	"longline/env"
	"longline/env/prose"
)

// guard turns away other sites' pages, and clients without the token.
func (r *request) guard(public bool) error {
	config, header := &r.server.config, r.Request.Header
	if config.LocalOnly && !isLocal(r.Request.Host) {
		return env.Errorf(forbiddenOrigin, "the host %s is not this machine: use localhost or its address, or give the server a --token", prose.Quote(r.Request.Host))
	}
	if public {
		return nil
	}
	if r.crossOrigin() {
		return env.Errorf(forbiddenOrigin, "pages from other origins may not use this server; a proxy in front of it must pass the Host header on")
	}
	if config.Token == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(config.Token)) != 1 {
		r.Header("WWW-Authenticate", "Bearer")
		return env.Errorf(unauthorized, "the token is missing or wrong: send it as 'Authorization: Bearer TOKEN'")
	}
	return nil
}

// crossOrigin trusts what the browser says. Unlike net/http's own check it covers
// GET too, since a GET can start a search.
func (r *request) crossOrigin() bool {
	if site := r.GetHeader("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	if r.GetHeader("Origin") == "" {
		return false
	}
	origin, err := url.Parse(r.GetHeader("Origin"))
	return err != nil || origin.Host != r.Request.Host
}

// isLocal accepts the names that no DNS server can point elsewhere.
func isLocal(hostPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	if host == "" || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}
