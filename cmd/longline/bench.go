package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"longline/api"
	"longline/cmd/longline/bench"
	"longline/env"
	"longline/env/games"
)

type benchCommand struct {
	Games   []string `arg:"" optional:"" help:"The games; all if absent."`
	Layers  []string `default:"engine,batch,http" enum:"engine,batch,http" help:"What to measure: ${enum}."`
	Envs    []int    `default:"1,256,4096" help:"Batch sizes."`
	Threads []int    `help:"Threads for one step; 1 and all cores if absent."`
	Clients []int    `default:"1,2" help:"Clients at once over HTTP, each with a batch."`
	Seconds float64  `default:"0.25" help:"Time for each case."`
	URL     string   `help:"Measure this server over HTTP, and nothing else."`
	Token   string   `env:"LONGLINE_TOKEN" help:"Its token."`
	configFlags
	reporter
}

func (b *benchCommand) Validate() error {
	const mostEnvs, mostClients = 1 << 22, 256
	if slices.Min(slices.Concat(b.Envs, b.Threads, b.Clients, []int{1})) < 1 || !(b.Seconds > 0) || len(b.Envs)*len(b.Clients) == 0 {
		return errors.New("--envs, --threads, --clients and --seconds must be above 0")
	}
	if slices.Max(b.Envs) > mostEnvs || slices.Max(b.Clients) > mostClients {
		return fmt.Errorf("at most %d --envs and %d --clients can be measured", mostEnvs, mostClients)
	}
	return nil
}

func (b *benchCommand) cases(game string) (cases []bench.Case) {
	threads := b.Threads
	if len(threads) == 0 {
		threads = slices.Compact([]int{1, runtime.GOMAXPROCS(0)})
	}
	if b.URL != "" {
		b.Layers, threads = []string{"http"}, []int{0}
	}
	for _, layer := range b.Layers {
		for _, envs := range b.Envs {
			for _, n := range threads {
				for _, clients := range b.Clients {
					c := bench.Case{Game: game, Layer: layer, Envs: envs, Threads: n, Clients: clients}
					if layer != "http" {
						c.Clients = 1
					}
					if layer == "engine" {
						c.Envs = 1
					}
					c.Threads = min(c.Threads, c.Envs)
					if !slices.Contains(cases, c) {
						cases = append(cases, c)
					}
				}
			}
		}
	}
	return cases
}

func (b *benchCommand) Run(c *console) error {
	if len(b.Games) == 0 {
		b.Games = games.Names()
	}
	var results []bench.Result
	bar := c.progress(len(b.Games)*len(b.cases("")), "cases")
	for _, name := range b.Games {
		g, err := b.seated(c, name)
		if err != nil {
			return err
		}
		for _, one := range b.cases(g.Game) {
			result, err := b.measure(c.ctx, g, one)
			if err != nil {
				return err
			}
			results = append(results, result)
			_ = bar.Add(1)
		}
	}
	if b.JSON {
		return c.printJSON(map[string]any{"machine": machine(), "results": results})
	}
	rows := [][]string{{"game", "layer", "envs", "threads", "clients", "M steps/s", "p50 µs", "p99 µs", "bytes/step", "allocs/step"}}
	for _, r := range results {
		rows = append(rows, []string{
			r.Game, r.Layer, fmt.Sprint(r.Envs), fmt.Sprint(r.Threads), fmt.Sprint(r.Clients), fmt.Sprintf("%.3f", r.StepsPerSecond/1e6),
			fmt.Sprintf("%.1f", r.P50), fmt.Sprintf("%.1f", r.P99), fmt.Sprintf("%.0f", r.BytesPerStep), fmt.Sprintf("%.3f", r.AllocsPerStep),
		})
	}
	c.table(rows)
	return nil
}

func (b *benchCommand) measure(ctx context.Context, g *env.Game, c bench.Case) (_ bench.Result, err error) {
	players := make([]bench.Player, c.Clients)
	switch c.Layer {
	case "engine":
		players[0] = bench.Engine(g)
	case "batch":
		if players[0], err = bench.Batch(ctx, g, c); err != nil {
			return bench.Result{}, err
		}
	default:
		url := b.URL
		if url == "" {
			serving, stop := context.WithCancel(ctx)
			defer stop()
			if url, err = serveLocally(serving, c.Threads); err != nil {
				return bench.Result{}, err
			}
		}
		for i := range players {
			client, err := bench.Connect(ctx, url, b.Token, g, c.Envs)
			if err != nil {
				return bench.Result{}, err
			}
			defer client.Close(ctx)
			players[i] = client
		}
	}
	return bench.Run(ctx, c, players, time.Duration(b.Seconds*float64(time.Second)))
}

func serveLocally(ctx context.Context, threads int) (url string, err error) {
	config := api.Defaults()
	config.Threads, config.MaxEnvs, config.MaxMemory = threads, 1<<30, 1<<40
	server, err := api.New(config, slog.Default())
	if err != nil {
		return "", err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	go func() { _ = server.Serve(ctx, listener) }() // a failure shows in the client
	return "http://" + listener.Addr().String(), nil
}

func machine() map[string]any {
	cpu := "unknown"
	info, _ := os.ReadFile("/proc/cpuinfo")
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		cpu = string(name[1])
	}
	return map[string]any{"cpu": cpu, "cores": runtime.GOMAXPROCS(0), "os": runtime.GOOS, "arch": runtime.GOARCH, "go": runtime.Version(), "longline": api.Version}
}
