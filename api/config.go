package api

import (
	"time"

	"longline/api/session"
	"longline/encoding/wire"
	"longline/env/bot"

	"github.com/alecthomas/kong"
)

// Config is how a server runs. Its tags make it the flags of "longline serve".
type Config struct {
	Token   string `help:"Secret that clients must send as 'Authorization: Bearer'."`
	Threads int    `help:"Most threads that one step uses; 0 is one per core." default:"0"`
	Pprof   bool   `help:"Serve Go's profiles under /debug/pprof/."`
	Links   bool   `help:"Offer shared memory to the Python package that started this server." hidden:""`

	StateDir     string        `help:"Folder in which sessions outlive the server." placeholder:"DIR"`
	SaveInterval time.Duration `help:"Time between saves to the state folder; 0 saves on shutdown only." default:"1m"`

	SessionTTL        time.Duration `help:"Idle time after which a session expires; 0 is never." default:"24h"`
	ClientTimeout     time.Duration `help:"Time that a client has to send a request, and to read a reply." default:"1m"`
	MaxSessions       int           `help:"Most sessions at once." default:"4096"`
	MaxEnvs           int           `help:"Most envs in one session." default:"262144"`
	MaxMemory         session.Size  `help:"Most memory for sessions, requests and replies." default:"1GiB"`
	MaxUnusedNetworks session.Size  `help:"Most memory for networks that no session plays with." default:"1GiB"`
	MaxBody           session.Size  `help:"Largest request body." default:"256MiB"`
	MaxDepth          int           `help:"Deepest nesting in a request body." default:"32"`
	MaxValues         int           `help:"Most values in the body of a create." default:"500000"`
	MaxSims           int           `help:"Most simulations a move that a bot may ask for." default:"100000"`
	MaxNodes          int           `help:"Most nodes that a solver may search." default:"5000000"`

	// LocalOnly refuses requests whose Host is not this machine. A web page can
	// point its own name at 127.0.0.1, and would then pass for the same origin.
	LocalOnly bool `kong:"-"`
}

// Defaults returns what the tags say.
func Defaults() Config {
	var c Config
	if err := kong.ApplyDefaults(&c); err != nil {
		panic(err) // the tags are part of the binary
	}
	return c
}

func (c *Config) sessionLimits() session.Limits {
	return session.Limits{
		Sessions: c.MaxSessions, Envs: c.MaxEnvs, Threads: c.Threads, Memory: c.MaxMemory, UnusedNetworks: c.MaxUnusedNetworks,
		Bots: bot.Resources{Sims: c.MaxSims, Nodes: c.MaxNodes}, TTL: c.SessionTTL,
	}
}

func (c *Config) bodyLimits() wire.Limits { return wire.Limits{Depth: c.MaxDepth, Values: c.MaxValues} }
