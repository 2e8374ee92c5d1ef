package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/ucci"
	"github.com/crescent/crescent/xiangqi/vision"
)

func playCommand() *cobra.Command {
	r := recorder{heartbeat: 5 * time.Second}
	var p playFlags
	cmd := &cobra.Command{
		Use:   "play [SOURCE]",
		Short: "Play against an engine, on a real board or in the terminal",
		Long: `With a SOURCE, which is anything that record takes, play watches the board. When
you have moved and your hand is gone, it prints the engine's reply and the steps
that make it, for you or for an arm to carry out. With --rig or --pitch the steps
are in millimetres. It then checks that the reply is what was played, and says so
if it is not. It takes the commands of record on standard input, and also "retry",
"reply MOVE", "engine red|black|off", "arrange [FEN]" to have the pieces set up,
and "resume" after a halt for nothing. Its halts are no safety device.

Without a SOURCE it is a game in the terminal. Type moves in any notation, such as
炮二平五, C2.5 or h2e2, or one of these:

` + terminalHelp,
		Example: `  crescent play --level 3
  crescent play --side black --notation wxf -o game.pgn --resume
  crescent play camera:0 --rig arm.rig --json
  crescent play camera:0 --engine fairy-stockfish --time 200ms`,
		Args: withUsage(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				if err := checkTerminalFlags(cmd, r.fen); err != nil {
					return err
				}
			}
			if err := p.start(&r); err != nil {
				return err
			}
			defer p.stop()
			if len(args) == 0 {
				return playInTerminal(&r, &p)
			}
			opts, err := r.options()
			if err != nil {
				return err
			}
			p.configure(opts)
			opts.Source = videoName(args[0])
			return r.run(args[0], opts)
		},
	}
	r.register(cmd)
	p.register(cmd)
	return cmd
}

// playFlags are the flags of the commands that play on a board, beyond those that record it.
type playFlags struct {
	opponent
	sizes     sizeFlags
	tolerance float64
}

func (p *playFlags) register(cmd *cobra.Command) {
	p.sizes.register(cmd)
	p.opponent.register(cmd)
	cmd.Flags().Float64Var(&p.tolerance, "tolerance", 0, fmt.Sprintf("how many `millimetres` off its point a reply may leave a piece (default: %g of the pitch)", robot.MaxMiss))
}

// start gives the recorder's rig its size, and makes the engine ready. If it succeeds, the caller must call stop.
func (p *playFlags) start(r *recorder) (err error) {
	r.board.rig.Size, err = playSize(r.board.rig, &p.sizes)
	switch given := r.cmd.Flags().Changed("tolerance"); {
	case err != nil:
		return err
	case given && !(p.tolerance > 0):
		return usagef("--tolerance must be above 0")
	case given && r.board.rig.Size.IsZero():
		return usagef("--tolerance needs --pitch, or a rig that has one")
	}
	return p.opponent.start(r.cmd)
}

// configure lets the engine play at a table.
func (p *playFlags) configure(o *table.Options) {
	if o.Engine, o.Play, o.Level = p.Engine, true, p.builtin.Level; p.path != "" {
		o.EngineName, o.Level = strings.TrimSuffix(filepath.Base(p.path), ".exe"), 0
	}
	o.Robot = robot.Options{Person: p.person, Search: &p.limits, Tolerance: p.tolerance}
}

// playSize returns the rig's size with what the flags override.
func playSize(rig *vision.Rig, flags *sizeFlags) (vision.Size, error) {
	if flags.pitch.values != nil && !rig.Arm.IsZero() {
		return vision.Size{}, usagef("--pitch would not fit the rig's arm: calibrate again")
	}
	return flags.size(rig.Size)
}

// checkTerminalFlags refuses the flags that mean nothing without a board to watch.
func checkTerminalFlags(cmd *cobra.Command, fen fenFlag) error {
	names := []string{
		"corners", "near", "rig", "debug", "casual", "live", "fps", "hold", "photos", "ffmpeg", "ffmpeg-input", "pitch", "piece-height",
		"tolerance", "turn", "heartbeat",
	}
	if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
		return usagef("--%s needs a SOURCE to watch", names[i])
	}
	if fen.auto {
		return usagef("--fen auto needs a SOURCE to watch")
	}
	return nil
}

// An opponent is the engine that play's flags describe.
type opponent struct {
	person   xiangqi.Side
	path     string
	settings []string
	books    []string
	builtin  engine.Options
	limits   engine.SearchOptions

	engine.Engine
	stop func()
}

func (o *opponent) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.TextVar(&o.person, "side", xiangqi.Red, "the side that you play: `red|black`")
	o.registerSearch(cmd)
	flags.IntVar(&o.builtin.Level, "level", engine.MaxLevel, fmt.Sprintf("strength of the built-in engine, from 1 to %d", engine.MaxLevel))
	flags.StringArrayVar(&o.books, "book", nil, "give the built-in engine openings from the games in `FILE`; may be repeated")
	flags.Uint64Var(&o.builtin.Seed, "seed", 0, "fix the choice of book moves and the errors of low levels")
}

// registerSearch adds only the flags that choose the engine and limit its search.
func (o *opponent) registerSearch(cmd *cobra.Command) {
	o.builtin.Level = engine.MaxLevel
	flags := cmd.Flags()
	flags.StringVar(&o.path, "engine", "", "the `PATH` of a UCCI or UCI engine (default: the built-in one)")
	flags.StringArrayVar(&o.settings, "option", nil, "set an option of --engine, as `NAME=VALUE`; may be repeated")
	flags.DurationVar(&o.limits.MoveTime, "time", 0, "how long the engine may think about a move (default 1s, without --depth)")
	flags.IntVar(&o.limits.Depth, "depth", 0, "how many `plies` the engine may look ahead")
}

// start makes the engine ready. If it succeeds, the caller must call stop.
func (o *opponent) start(cmd *cobra.Command) (err error) {
	changed := cmd.Flags().Changed
	switch {
	case changed("time") && o.limits.MoveTime <= 0:
		return usagef("--time must be above 0")
	case changed("depth") && o.limits.Depth <= 0:
		return usagef("--depth must be above 0")
	case o.builtin.Level < 1 || o.builtin.Level > engine.MaxLevel:
		return usagef("--level must be from 1 to %d, not %d", engine.MaxLevel, o.builtin.Level)
	case changed("engine") && slices.ContainsFunc([]string{"level", "book", "seed"}, changed):
		return usagef("--level, --book and --seed are for the built-in engine; limit another with --time, --depth or --option")
	case changed("engine"):
		return o.startProgram(cmd)
	case o.settings != nil:
		return usagef("--option needs --engine")
	}
	if !changed("seed") {
		o.builtin.Seed = rand.Uint64()
	}
	if o.builtin.Book, err = loadBook(cmd, o.books); err != nil {
		return err
	}
	o.Engine, o.stop = engine.New(&o.builtin), func() {}
	return nil
}

func (o *opponent) startProgram(cmd *cobra.Command) error {
	if o.path == "" {
		return usagef("--engine needs the path of a program")
	}
	settings := map[string]string{}
	for _, text := range o.settings {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return usagef("--option %q is not NAME=VALUE", text)
		}
		settings[name] = value
	}
	client, err := ucci.Start(cmd.Context(), o.path, &ucci.Options{Settings: settings, Warn: func(err error) { warn(cmd, err) }})
	if err != nil {
		return err
	}
	o.Engine, o.stop = client, func() { _ = client.Close() } // the game is over by then
	return nil
}
