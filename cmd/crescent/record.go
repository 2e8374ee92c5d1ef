package main

import (
	"cmp"
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

const commandHelp = `  confirm [PLY]            commit the moves that have been seen, or settle a doubt
  correct MOVE [PLY]       replace the last move, or an earlier one
  replace PLY COUNT MOVES  replace, insert or delete any moves
  move MOVE                add a move that the camera missed
  undo                     remove the last move
  position FEN             say what stands on the board
  turn red|black           say who is to move
  tag [GAME:]NAME VALUE    set a tag, as in "tag Red Lin"
  result RESULT [GAME]     1-0, 0-1 or draw
  new                      begin a new game from what the board shows
  split PLY, join, delete  cut a game in two, join it to the one before, delete it
  revert, redo             take back the last edit, or make it again
  state                    show the game in progress
  quit                     save the record and end

To edit an earlier game, begin with its number: "game 1 correct h2e2 7".`

func recordCommand() *cobra.Command {
	var r recorder
	var all bool
	cmd := &cobra.Command{
		Use:   "record SOURCE",
		Short: "Record games from a video, a camera or a folder of photos",
		Long: `Record watches a board and prints each move as it is played. SOURCE is a folder
of photos, a GIF, a Y4M or MJPEG file, "-" for standard input, or the URL of an
MJPEG camera. With ffmpeg installed it may also be any video file, or a camera:
camera:0 on Linux and macOS, camera:NAME on Windows.

With -o, the record is saved after each move, so an interruption loses nothing.
Ctrl-C is the ordinary way to end a live recording.

Unless SOURCE is "-", each line on standard input is a command:

` + commandHelp,
		Example: `  crescent record game.mp4 -o game.pgn
  crescent record photos/ --fen auto --casual
  crescent record camera:0 -o game.pgn --tag Red=Lin --tag Black=Chen
  crescent record camera:0 --all -o round1.pgn
  crescent record http://192.168.1.20:8080/video -o game.pgn --resume`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			opts, err := r.options()
			if err != nil {
				return err
			}
			if opts.Source = videoName(args[0]); !all {
				return r.run(args[0], opts)
			}
			room, err := table.OpenRoom(opts)
			if err != nil {
				return explainOpen(err)
			}
			return r.watch(args[0], room)
		},
	}
	r.register(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "follow each board in view into a record of its own; a command then names its board, as in \"2: undo\"")
	cmd.MarkFlagsMutuallyExclusive("all", "corners")
	cmd.MarkFlagsMutuallyExclusive("all", "near")
	return cmd
}

// A recorder holds the flags of the commands that watch a board, and runs a table by them.
type recorder struct {
	cmd       *cobra.Command
	board     boardFlags
	fen       fenFlag
	turn      xiangqi.Side
	casual    bool
	photos    bool
	hold      time.Duration
	heartbeat time.Duration
	source    frame.OpenOptions
	input     string // ffmpeg's
	file      gameFile
	out       eventPrinter
}

// register adds the flags to cmd. The recorder's heartbeat is the default of that flag.
func (r *recorder) register(cmd *cobra.Command) {
	r.cmd = cmd
	r.board.register(cmd)
	r.fen.register(cmd)
	r.file.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("debug").Usage = "write the annotated frame of each event into `DIR`"
	flags.Lookup("fen").Usage = `the position in the first frame, or "auto" to read it there (default: as it stands)`
	flags.TextVar(&r.turn, "turn", xiangqi.Red, "the side to move in the first frame, `red|black` (default: the one that moves first)")
	flags.Lookup("turn").DefValue = ""
	flags.BoolVar(&r.casual, "casual", false, "accept moves out of turn and ignored checks")
	registerSpan(flags, &r.source)
	flags.BoolVar(&r.source.Live, "live", false, "treat a pipe as a camera: drop stale frames instead of falling behind")
	flags.Float64Var(&r.source.FrameRate, "fps", 5, "frames a second of an MJPEG file or pipe")
	flags.DurationVar(&r.hold, "hold", 600*time.Millisecond, "how long a piece must rest before its move is committed")
	flags.DurationVar(&r.heartbeat, "heartbeat", r.heartbeat, "give a heartbeat event this often; 0 gives none")
	flags.BoolVar(&r.photos, "photos", false, "take each frame of a stream as a photo of the board at rest, as in a time-lapse")
	flags.StringVar(&r.source.FFmpeg, "ffmpeg", "ffmpeg", "the `program` that decodes videos and opens cameras")
	flags.StringVar(&r.input, "ffmpeg-input", "", "`options` for ffmpeg's input, such as \"-video_size 1280x720\"")
	flags.BoolVar(&r.out.asJSON, "json", false, "print one JSON object an event")
}

// options returns the table that the flags describe. It prints its events.
func (r *recorder) options() (*table.Options, error) {
	switch {
	case !(r.source.FrameRate > 0):
		return nil, usagef("--fps must be above 0")
	case r.hold <= 0:
		return nil, usagef("--hold must be above 0")
	case r.heartbeat != 0 && r.heartbeat < minHeartbeat:
		return nil, usagef("--heartbeat must be 0, or %v or more", minHeartbeat)
	}
	r.out.open(r.cmd)
	o := &table.Options{
		Tracker: vision.TrackerOptions{
			Start: r.fen.given, ReadStart: r.fen.auto, Near: r.board.near.point, Casual: r.casual, Hold: r.hold, Debug: r.board.debug(),
		},
		Rig: r.board.rig, Heartbeat: r.heartbeat, OnEvent: r.out.print, Translate: commentTranslator(r.cmd),
	}
	if r.cmd.Flags().Changed("turn") {
		o.Tracker.Turn = &r.turn
	}
	if r.board.corners.points != nil || !r.board.rig.Board.IsZero() {
		o.Locate = func(img image.Image) (vision.Board, error) { return r.board.board(img, nil) }
	}
	return o, r.file.configure(o)
}

// videoName returns the name by which a record knows its source, without the folders of this computer. A camera or a stream has none.
func videoName(source string) string {
	if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return filepath.Base(source)
}

// minHeartbeat keeps heartbeats from drowning the other events.
const minHeartbeat = 10 * time.Millisecond

// A watcher is one table, or all the tables in view.
type watcher interface {
	Feed(context.Context, frame.Frame) error
	DoLine(context.Context, string) (table.Event, error)
	Close() error
}

// run records source to its end, or until the command is interrupted or told to quit.
// Whatever goes wrong on the way, the moves so far are saved and summed up.
func (r *recorder) run(source string, opts *table.Options) error {
	t, err := table.Open(opts)
	if err != nil {
		return explainOpen(err)
	}
	return r.watch(source, t)
}

// watch gives w the frames of source and the commands on standard input, and closes it.
func (r *recorder) watch(source string, w watcher) error {
	ctx, stop := context.WithCancel(r.cmd.Context())
	defer stop()
	r.out.stop = stop

	catchUp := func() {}
	if in := r.cmd.InOrStdin(); !isStdin(source, in) {
		// The answer to a command is an event, and is printed as one.
		catchUp = readCommands(r.cmd.Context(), in, func(line string) { _, _ = w.DoLine(ctx, line) }).catchUp
	}
	catchUp()
	err := r.feed(ctx, source, w.Feed)
	r.out.progress(1)
	catchUp()
	closeErr := w.Close()
	if errors.Is(closeErr, table.ErrNoGame) {
		closeErr = msg.Errorf("%s: %w", frame.SourceName(source), closeErr)
	}
	return cmp.Or(err, r.out.finish(), closeErr)
}

// feed passes on the frames of source, until that or ctx ends.
func (r *recorder) feed(ctx context.Context, source string, take func(context.Context, frame.Frame) error) error {
	r.source.Stdin, r.source.Warn, r.source.FFmpegInput = r.cmd.InOrStdin(), r.out.warn, strings.Fields(r.input)
	for f, err := range frame.Open(ctx, source, &r.source) {
		if f.Still = f.Still || r.photos; err == nil {
			err = take(ctx, f)
		}
		if errors.Is(err, context.Canceled) {
			break
		} else if err != nil {
			return err
		}
		r.out.progress(f.Progress)
	}
	return nil
}
