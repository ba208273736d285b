// Longline plays board games by the thousand, for reinforcement learning.
package main

import (
	"cmp"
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
	"longline/encoding/files"
	"longline/env/prose"
)

type commands struct {
	Serve  serveCommand  `cmd:"" help:"Serve the games over HTTP."`
	Games  gamesCommand  `cmd:"" help:"List the games, or show one's config, bots, actions and fields."`
	Train  trainCommand  `cmd:"" passthrough:"" help:"Train a player. This needs the Python package."`
	Play   playCommand   `cmd:"" help:"Play a game against bots in the terminal."`
	Arena  arenaCommand  `cmd:"" help:"Run a tournament between bots."`
	Report reportCommand `cmd:"" help:"Give auction and balance statistics of transcripts."`
	Solve  solveCommand  `cmd:"" help:"Find the best packing of an instance, or count its packings."`
	Pack   packCommand   `cmd:"" help:"Pack boxes into containers, from a spreadsheet or a benchmark's file."`
	Tree   treeCommand   `cmd:"" help:"Write the whole tree of a small game, for Gambit or OpenSpiel."`
	Bench  benchCommand  `cmd:"" help:"Measure throughput and latency."`
	Replay replayCommand `cmd:"" help:"Check and show transcripts."`
	Health healthCommand `cmd:"" help:"Exit with 0 if the server on this machine is up."`

	Estimate    estimateCommand    `cmd:"" hidden:""`
	Expert      expertCommand      `cmd:"" hidden:""`
	Host        hostCommand        `cmd:"" hidden:""`
	HostPack    hostPackCommand    `cmd:"" hidden:""`
	NashConv    nashConvCommand    `cmd:"" hidden:""`
	TrainConfig trainConfigCommand `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

// console is what a command may use of its surroundings.
type console struct {
	ctx      context.Context //nolint:containedctx // kong passes a command one such value
	in       io.Reader
	out, err io.Writer
	files    files.Files
}

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop) // a second signal kills
	if err := run(ctx, os.Stdin, os.Stdout, os.Stderr, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "longline:", err)
		os.Exit(1)
	}
}

// run returns an error that is safe to print.
func run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer, args []string) error {
	out := &textWriter{Writer: stdout}
	c := &console{ctx: ctx, in: stdin, out: out, err: stderr}
	c.files = files.Files{Stdin: stdin, Stdout: stdout, Warn: c.warn}
	switch err := c.parseAndRun(args); {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted")
	case out.failure != nil:
		return fmt.Errorf("cannot write to standard output: %w", cmp.Or(errors.Unwrap(out.failure), out.failure))
	case err != nil:
		return errors.New(prose.Escape(err.Error()))
	}
	return nil
}

func (c *console) parseAndRun(args []string) error {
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
