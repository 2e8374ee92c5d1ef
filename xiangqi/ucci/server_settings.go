package ucci

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/engine"
)

// settings are the server's options as they now stand.
type settings struct {
	engine       engine.Options
	useBook      bool
	milliseconds bool
	firstRank    int
}

func newSettings(options *ServeOptions) settings {
	s := settings{useBook: true, milliseconds: true}
	if options != nil {
		s.engine = options.Engine
		if options.RanksFromOne {
			s.firstRank = 1
		}
	}
	// The greeting shows the values in force.
	s.engine.Level, s.engine.Hash = cmp.Or(s.engine.Level, engine.MaxLevel), cmp.Or(s.engine.Hash, engine.DefaultHash)
	return s
}

func (s *settings) ranks() numbering { return numbering(s.firstRank) }

func (s *settings) newEngine() *engine.Builtin {
	o := s.engine
	s.engine.Seed++ // or every game would have the same opening
	if !s.useBook {
		o.Book = nil
	}
	return engine.New(&o)
}

// A control is one option, under the name that each protocol's programs look for.
// It is a spin, a check or, with neither, a button.
type control struct {
	ucci, uci string
	spin      *int
	min, max  int
	check     *bool
}

func (s *settings) controls() []control {
	return []control{
		{ucci: "usemillisec", check: &s.milliseconds},
		{ucci: "hashsize", uci: "Hash", spin: &s.engine.Hash, min: 1, max: engine.MaxHash},
		{ucci: "level", uci: "Level", spin: &s.engine.Level, min: 1, max: engine.MaxLevel},
		{ucci: "usebook", uci: "OwnBook", check: &s.useBook},
		{ucci: "firstrank", uci: "FirstRank", spin: &s.firstRank, max: 1},
		{ucci: "newgame", uci: "Clear Hash"},
	}
}

// describe returns the "option" lines of the greeting.
func (s *settings) describe(protocol Protocol) string {
	var b strings.Builder
	for _, c := range s.controls() {
		name := c.ucci
		if protocol == UCI {
			name = "name " + c.uci
		}
		switch {
		case protocol == UCI && c.uci == "":
		case c.spin != nil:
			fmt.Fprintf(&b, "option %s type spin default %d min %d max %d\n", name, *c.spin, c.min, c.max)
		case c.check != nil:
			fmt.Fprintf(&b, "option %s type check default %t\n", name, *c.check)
		default:
			fmt.Fprintf(&b, "option %s type button\n", name)
		}
	}
	if protocol == UCI {
		b.WriteString("option name Ponder type check default false\n")
		b.WriteString("option name UCI_Variant type combo default xiangqi var xiangqi\n")
	}
	return b.String()
}

// setOption takes the words after "setoption", in the form of either protocol.
func (s *server) setOption(args []string) error {
	end := min(1, len(args))
	name, value := args[:end], args[end:]
	if slices.Equal(name, []string{"name"}) {
		name, value = value, nil
		if i := slices.Index(name, "value"); i >= 0 {
			name, value = name[:i], name[i+1:]
		}
	}
	err := s.settings.set(strings.Join(name, " "), strings.ToLower(strings.Join(value, " ")))
	if err == nil {
		s.engine = nil
	}
	return err
}

func (s *settings) set(name, value string) error {
	key, controls := optionKey(name), s.controls()
	i := slices.IndexFunc(controls, func(c control) bool { return key == c.ucci || key != "" && key == optionKey(c.uci) })
	switch {
	case key == "ponder" || key == "uci_variant" && value == "xiangqi":
		return nil // only a hint, and the only game
	case key == "uci_variant":
		return msg.Errorf("the only variant is xiangqi, not %.40q", value)
	case i < 0:
		return msg.Errorf("unknown option %.40q", name)
	}
	switch c := controls[i]; {
	case c.spin != nil:
		n, err := strconv.Atoi(value)
		if err != nil || n < c.min || n > c.max {
			return msg.Errorf("%s wants a number from %d to %d, not %.40q", name, c.min, c.max, value)
		}
		*c.spin = n
	case c.check != nil:
		if !slices.Contains([]string{"true", "on", "false", "off"}, value) {
			return msg.Errorf("%s wants true or false, not %.40q", name, value)
		}
		*c.check = value == "true" || value == "on"
	}
	return nil
}
