package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/vision"
)

func recordCommand() *cobra.Command {
	var r recorder
	cmd := &cobra.Command{
		Use:   "record SOURCE",
		Short: "Record a game from a video, a camera or a folder of photos",
		Long: `Record watches a board and prints each move as it is played. SOURCE is a folder
of photos, a GIF, a Y4M or MJPEG file, "-" for standard input, or the URL of an
MJPEG camera. With ffmpeg installed it may also be any video file, or a camera:
camera:0 on Linux and macOS, camera:NAME on Windows.

With -o, the PGN file is rewritten after each move, so an interruption loses
nothing. Ctrl-C is the ordinary way to end a live recording.`,
		Example: `  crescent record game.mp4 -o game.pgn
  crescent record photos/ --fen auto --casual
  crescent record camera:0 -o game.pgn --tag Red=Lin --tag Black=Chen
  crescent record http://192.168.1.20:8080/video -o game.pgn --resume`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return r.run(args[0]) },
	}
	r.register(cmd)
	return cmd
}

// A recorder follows a game for the commands that watch a board.
type recorder struct {
	cmd    *cobra.Command
	board  boardFlags
	fen    fenFlag
	casual bool
	photos bool
	hold   time.Duration
	source frame.OpenOptions
	input  string // ffmpeg's
	file   gameFile
	out    eventPrinter

	tracker *vision.Tracker // nil until the first frame
	frame   frame.Frame     // the latest; its picture is valid only during react
	trouble string          // why no game has started
	started bool

	// react, if set, is called with each frame's events once they are printed and
	// saved, even if there are none, and at the end with no picture. An error ends
	// the recording.
	react func(events []vision.Event) error
}

func (r *recorder) register(cmd *cobra.Command) {
	r.cmd = cmd
	r.board.register(cmd)
	r.fen.register(cmd)
	r.file.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("debug").Usage = "write the annotated frame of each event into `DIR`"
	flags.BoolVar(&r.casual, "casual", false, "accept moves out of turn and ignored checks")
	flags.BoolVar(&r.source.Live, "live", false, "treat a pipe as a camera: drop stale frames instead of falling behind")
	flags.Float64Var(&r.source.FrameRate, "fps", 5, "frames a second of an MJPEG file or pipe")
	flags.DurationVar(&r.hold, "hold", 600*time.Millisecond, "how long a piece must rest before its move is committed")
	flags.BoolVar(&r.photos, "photos", false, "take each frame of a stream as a photo of the board at rest, as in a time-lapse")
	flags.StringVar(&r.source.FFmpeg, "ffmpeg", "ffmpeg", "the `program` that decodes videos and opens cameras")
	flags.StringVar(&r.input, "ffmpeg-input", "", "`options` for ffmpeg's input, such as \"-video_size 1280x720\"")
	flags.BoolVar(&r.out.asJSON, "json", false, "print one JSON object an event")
	flags.TextVar(&r.file.write.Notation, "notation", notation.Chinese, "the `style` of the moves: chinese, traditional, wxf or iccs")
}

// run records source to its end, or until the command is interrupted. Whatever
// goes wrong on the way, the moves so far are saved and summed up.
func (r *recorder) run(source string) error {
	if !(r.source.FrameRate > 0) {
		return usagef("--fps must be above 0")
	}
	if r.hold <= 0 {
		return usagef("--hold must be above 0")
	}
	if err := r.file.open(); err != nil {
		return err
	}
	r.out.open(r.cmd, r.file.write.Notation)
	defer r.out.clearBar()
	r.source.Stdin, r.source.Warn, r.source.FFmpegInput = r.cmd.InOrStdin(), r.out.warn, strings.Fields(r.input)

	err := r.watch(source)
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	if r.tracker == nil && r.trouble == "" {
		return err
	}
	if flushErr := r.flush(); err == nil {
		err = flushErr
	}
	if !r.started {
		if err == nil {
			err = fmt.Errorf("%s: no game was seen: %s", source, r.trouble)
		}
		return err
	}
	games := r.file.games(r.tracker)
	if saveErr := r.file.save(games); err == nil {
		err = saveErr
	}
	if printErr := r.out.end(games[len(games)-1], len(games), r.frame); err == nil {
		err = printErr
	}
	return err
}

// flush reports what the last frames had not yet settled.
func (r *recorder) flush() error {
	if r.tracker == nil {
		return nil
	}
	events := r.tracker.Flush()
	if err := r.report(events); err != nil || r.react == nil {
		return err
	}
	r.frame.Image = nil
	return r.react(events)
}

func (r *recorder) watch(source string) error {
	for f, err := range frame.Open(r.cmd.Context(), source, &r.source) {
		if err != nil {
			return err
		}
		if r.frame = f; r.tracker == nil {
			if err := r.start(f.Image); errors.Is(err, vision.ErrNoBoard) {
				r.awaitBoard()
				continue
			} else if err != nil {
				return err
			}
		}
		feed := r.tracker.Feed
		if f.Still || r.photos {
			feed = r.tracker.FeedPhoto
		}
		events := feed(f.Image, f.Time)
		if err := r.report(events); err != nil {
			return err
		}
		r.out.progress(f.Progress)
		if r.react != nil {
			if err := r.react(events); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitBoard says, once, that the rig's board has yet to come into view.
func (r *recorder) awaitBoard() {
	if r.trouble == "" {
		r.trouble = "the rig's board is not in view"
		r.out.warn(errors.New(r.trouble))
	}
}

// start makes the tracker, given the first frame.
func (r *recorder) start(first image.Image) error {
	opts := vision.TrackerOptions{
		Start: r.fen.given, ReadStart: r.fen.auto, Resume: r.file.resumed, Set: r.board.rig.Set,
		Near: r.board.near.point, Casual: r.casual, Hold: r.hold, Debug: r.board.debug(),
	}
	if r.board.corners.points != nil || !r.board.rig.Board.IsZero() {
		var err error
		if opts.Board, err = r.board.board(first, nil); err != nil {
			return err
		}
	}
	r.tracker, r.trouble = vision.NewTracker(&opts), "no board was found in the starting position"
	return nil
}

// report saves the record if the events changed it, and then prints them.
func (r *recorder) report(events []vision.Event) error {
	changed := false
	for _, e := range events {
		changed = changed || e.Status == vision.Committed || e.Kind == vision.EventTakeback
		if r.started = r.started || e.Kind == vision.EventStart; e.Reason != "" {
			r.trouble = e.Reason
		}
	}
	if changed {
		// The disk may have room again by the next move, so the game goes on.
		if err := r.file.save(r.file.games(r.tracker)); err != nil {
			r.out.warn(err)
		}
	}
	for _, e := range events {
		if err := r.out.event(e, r.frame); err != nil {
			return err
		}
	}
	return nil
}
