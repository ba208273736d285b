// Longline plays board games by the thousand, for reinforcement learning.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"longline/api"
	_ "longline/cmd/longline/ginmode"
)

type commands struct {
	Serve  serveCommand  `cmd:"" help:"Serve the games over HTTP."`
	Games  gamesCommand  `cmd:"" help:"List the games, or show one's config, bots, actions and fields."`
	Play   playCommand   `cmd:"" help:"Play a game against bots in the terminal."`
	Arena  arenaCommand  `cmd:"" help:"Run a tournament between bots."`
	Report reportCommand `cmd:"" help:"Give auction and balance statistics of transcripts."`
	Solve  solveCommand  `cmd:"" help:"Find the best packing of an instance, or count its packings."`
	Bench  benchCommand  `cmd:"" help:"Measure throughput and latency."`
	Replay replayCommand `cmd:"" help:"Check and show transcripts."`
	Health healthCommand `cmd:"" help:"Exit with 0 if the server on this machine is up."`

	Estimate estimateCommand `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

// console is what a command may use of its surroundings.
type console struct {
	ctx      context.Context //nolint:containedctx // kong passes a command one such value
	in       io.Reader
	out, err io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	if err := run(&console{ctx, os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "longline:", err)
		os.Exit(1)
	}
}

func run(c *console, args []string) error {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser, err := kong.New(&commands{},
		kong.Name("longline"), kong.Description("Longline plays board games by the thousand, for reinforcement learning."),
		kong.Writers(c.out, c.err), kong.Vars{"version": api.Version}, kong.PostBuild(nameVariables),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	return command.Run(c)
}
