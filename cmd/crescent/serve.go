package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

func serveCommand() *cobra.Command {
	var s pageServer
	cmd := &cobra.Command{
		Use:   "serve [SOURCE]",
		Short: "Watch, correct and share the games in a browser",
		Long: `Serve prints the address of a page on which you can follow the game, correct it,
play the computer, ask about a position and download the games. The pictures come
from the browser's camera, a video or photos, or from a SOURCE as for record.

Any number of boards share the page: each with a phone of its own, or with --all
every board that one source shows.

The games are saved after each move, by default in a file named for the day, which
a restart goes on with. Serve runs until it is interrupted.

Only this computer can open the page, unless you add --lan. That serves it over
HTTPS to the local network, and prints a QR code for your phone and a second,
read-only address for spectators.`,
		Example: `  crescent serve --open
  crescent serve --lan --lang zh
  crescent serve camera:0 -o evening.pgn --resume
  crescent serve camera:0 --all -o round1/
  crescent serve --side red --level 3`,
		Args: withUsage(cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				s.source = args[0]
			}
			return s.run()
		},
	}
	s.recorder.register(cmd)
	s.player.register(cmd)
	s.network.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&s.open, "open", false, "open the page in the browser")
	flags.BoolVar(&s.all, "all", false, "follow each board in view into a record of its own")
	cmd.MarkFlagsMutuallyExclusive("all", "corners")
	cmd.MarkFlagsMutuallyExclusive("all", "near")
	cmd.MarkFlagsMutuallyExclusive("all", "side")
	flags.Lookup("output").Usage += " (default: crescent-DATE.pgn)"
	flags.Lookup("side").Usage, flags.Lookup("side").DefValue = "play the engine from the start, as `red|black`", ""
	return cmd
}

// A pageServer holds the flags of serve.
type pageServer struct {
	recorder recorder
	player   playFlags
	network  network
	source   string
	open     bool
	all      bool
}

func (s *pageServer) run() error {
	r, cmd := &s.recorder, s.recorder.cmd
	s.network.known, s.network.identity = loadServers(), identity(r.file.path, s.source)
	dated := r.file.path == ""
	if dated {
		r.file.path, r.file.options.Resume = datedFile(time.Now(), ""), !r.file.options.Overwrite
	}
	if err := s.player.start(r); err != nil {
		return err
	}
	defer s.player.stop()
	opts, err := s.options()
	if err != nil {
		return err
	}
	if err := s.network.listen(opts); err != nil {
		return err
	}
	defer s.network.close()
	if dated {
		opts.Table.Output = datedFile(time.Now(), s.network.known.suffix(s.network.port()))
	}
	page, err := live.Open(opts)
	if err != nil {
		return explainOpen(err)
	}
	output := cmp.Or(page.Table().State().Output, opts.Table.Output) // another if that is in use
	if dated {
		s.network.known.keepRecord(s.network.port(), output)
	}
	if record.IsFolder(opts.Table.Output) {
		output = opts.Table.Output
	}

	ctx, stop := context.WithCancelCause(cmd.Context())
	defer stop(nil)
	r.out.stop = func() { stop(nil) }
	s.greet(opts, output)
	s.network.serve(page, stop)
	if in := cmd.InOrStdin(); s.source == "" || !isStdin(s.source, in) {
		readCommands(ctx, in, func(line string) { _, _ = page.DoLine(ctx, line) }).catchUp() // the answer is an event
	}
	if s.source != "" {
		if err := s.watch(ctx, page); err != nil {
			stop(err)
		}
	}
	<-ctx.Done()

	if err = page.Close(); errors.Is(err, table.ErrNoGame) {
		err = nil // the page has said so all along
	}
	if cause := context.Cause(ctx); cmd.Context().Err() == nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return cmp.Or(r.out.finish(), err)
}

func (s *pageServer) options() (*live.Options, error) {
	changed := s.recorder.cmd.Flags().Changed
	o, err := s.recorder.options()
	if err != nil {
		return nil, err
	}
	s.player.configure(o)
	opts := &live.Options{Table: *o, Builtin: s.player.builtin, All: s.all}
	if opts.Table.Play = changed("side"); !opts.Table.Play && !changed("level") {
		opts.Builtin.Level = 0 // the page's own, for a beginner
	}
	if _, builtin := o.Engine.(*engine.Builtin); builtin {
		opts.Table.Engine = nil // so that the page can change its level
	}
	if s.source != "" {
		opts.Source, opts.Table.Source = frame.SourceName(s.source), videoName(s.source)
	}
	return opts, nil
}

// datedFile names the record of an evening, which a restart after midnight still belongs to.
func datedFile(now time.Time, suffix string) string {
	const longestPause = 3 * time.Hour // between two moves of one evening
	name := func(day time.Time) string { return "crescent-" + day.Format(time.DateOnly) + suffix + ".pgn" }
	yesterday := name(now.AddDate(0, 0, -1))
	boards, _ := filepath.Glob(strings.Replace(yesterday, ".pgn", "-*.pgn", 1)) // the pattern is sound
	for _, path := range append(boards, yesterday) {
		if info, err := os.Stat(path); err == nil && now.Sub(info.ModTime()) < longestPause {
			return yesterday
		}
	}
	return name(now)
}

// greet prints the page's address as the first line of the output, and the rest for people.
func (s *pageServer) greet(opts *live.Options, output string) {
	cmd := s.recorder.cmd
	say := func(format string, args ...any) { cmd.PrintErrln(language(cmd).Sprintf(format, args...)) }
	fmt.Fprintln(cmd.OutOrStdout(), s.network.address)
	s.network.explain(opts, say)
	if path, err := filepath.Abs(output); err == nil {
		output = path
	}
	say("The games are saved in %s", output)
	say("Keep this window open while you play. Ctrl-C stops the page.")
	if s.open {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go func() { // some browsers return only when they are closed
			if err := browser.OpenURL(s.network.localAddress); err != nil {
				s.recorder.out.warn(msg.Errorf("the browser could not be opened: %w", err))
			}
		}()
	}
}

// watch feeds the page the source. One that fails at once is a mistake in the call, and is
// returned. After a later failure the page stays up, for the games and for another source.
func (s *pageServer) watch(ctx context.Context, page *live.Server) error {
	r := &s.recorder
	defer r.out.progress(1)
	err := r.feed(ctx, s.source, page.Feed)
	if picture, _ := page.Table().Picture(); err != nil && picture == nil {
		return err
	}
	if err = errors.Join(err, page.Flush(ctx, err)); err != nil && ctx.Err() == nil {
		r.out.warn(err)
	}
	return nil
}
