package browser

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var shots = flag.String("shots", "", "save a screenshot of each state, in both languages and at each size, in this `folder`")

// patience is how long the page may take to reach a state. It is long, for a busy machine.
var patience = time.Minute

func init() {
	flag.DurationVar(&patience, "patience", patience, "how long the page may take to reach a state")
}

// A screen is a size that the page must fit.
type screen struct {
	name          string
	width, height int64
	touch         bool
}

var (
	phone      = screen{"phone", 390, 760, true}
	sideways   = screen{"sideways", 800, 360, true}
	laptop     = screen{"laptop", 1366, 768, false}
	television = screen{"television", 1920, 1080, false}
)

// A device is a running browser with a screen and a language. Only Chromium has a camera and saves files.
type device struct {
	screen
	language  string
	sizes     []screen // that its window can take
	newWindow func(p *tab, address, script string) window
	camera    string // the video that it plays
	downloads string
}

// A window is what each browser does in its own way. Its methods fail the test if they cannot.
type window interface {
	evaluate(expression string) json.RawMessage
	click(at [2]float64)
	// drag presses at one pixel and lets go at another, with a finger if the screen is for that.
	drag(from, to [2]float64)
	insert(text string)
	upload(input string, files []string)
	reload()
	resize(screen)
	screenshot() []byte
}

// A tab is one page of a device. Its methods act as a person would, and fail the test if they cannot.
type tab struct {
	*device
	window
	t *testing.T

	mu       sync.Mutex
	expected []string // what the console may complain of
}

// prelude runs before the page's scripts. Headless Chromium has no voices, so it notes what would be spoken,
// and none of its tabs is ever hidden, so hide stands in for that. It also keeps from the page a click that misses what [tab.tap] aimed at.
const prelude = `
	window.spoken = [];
	window.hide = (hidden) => {
		Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
		return document.dispatchEvent(new Event('visibilitychange'));
	};
	if (window.speechSynthesis) speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
	window.$ = (selector) => [...document.querySelectorAll(selector)].find((e) => e.checkVisibility());
	addEventListener('click', (event) => {
		if (!event.isTrusted || !window.aim) return;
		aim.hit ||= Boolean(event.target.closest(aim.selector));
		if (aim.hit) return;
		event.stopImmediatePropagation();
		event.preventDefault();
	}, { capture: true });`

// open loads a page, after the prelude and any further scripts.
func (d *device) open(t *testing.T, address string, scripts ...string) *tab {
	p := &tab{device: d, t: t}
	p.window = d.newWindow(p, address, prelude+strings.Join(scripts, ""))
	return p
}

// complain fails the test for a message of the console, unless that is tolerated.
func (p *tab) complain(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.ContainsFunc(p.expected, func(words string) bool { return strings.Contains(message, words) }) {
		p.t.Errorf("the console says: %s", message)
	}
}

// tolerate lets the console complain of some things from now on.
func (p *tab) tolerate(complaints ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = append(p.expected, complaints...)
}

// valueOf returns the value of an expression of JavaScript.
func valueOf[T any](p *tab, expression string) T {
	p.t.Helper()
	var v T
	if err := json.Unmarshal(p.evaluate(expression), &v); err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return v
}

// await waits until an expression of JavaScript is true.
func (p *tab) await(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(patience); !valueOf[bool](p, "Boolean("+condition+")"); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.shoot("failure-" + p.t.Name())
			p.t.Fatalf("never true: %s\nThe page says:\n%s", condition, valueOf[string](p, "document.body.innerText"))
		}
	}
}

// reads waits until a visible element holds the words of the device's language.
func (p *tab) reads(selector, english, chinese string) {
	p.t.Helper()
	if p.language != "en-GB" {
		english = chinese
	}
	p.await("$(%q)?.innerText.includes(%q)", selector, english)
}

// shows waits until a board's FEN holds the text.
func (p *tab) shows(fen string) {
	p.t.Helper()
	p.await("$('.board')?.dataset.fen?.includes(%q)", fen)
}

// tap presses the middle of each element in turn, once it is visible, enabled and under nothing else.
// If the layout shifts between the aim and the click, the page does not get that click, and it aims again.
func (p *tab) tap(selectors ...string) {
	p.t.Helper()
	for _, selector := range selectors {
		const attempts = 5
		for i := 1; !p.hits(selector); i++ {
			if i == attempts {
				p.t.Fatalf("%d taps missed %s", attempts, selector)
			}
		}
	}
}

func (p *tab) hits(selector string) bool {
	p.t.Helper()
	p.await(`(() => {
		const e = $(%q);
		if (!e || e.disabled) return false;
		e.scrollIntoView({ block: 'center' });
		const box = e.getBoundingClientRect();
		window.aim = { selector: %[1]q, at: [box.x + box.width / 2, box.y + box.height / 2], hit: false };
		return e.contains(document.elementFromPoint(...aim.at));
	})()`, selector)
	p.click(valueOf[[2]float64](p, "aim.at"))
	return valueOf[bool](p, "((hit) => { window.aim = undefined; return hit; })(aim.hit)")
}

// at returns the pixel that lies at shares of an element's width and height.
func (p *tab) at(selector string, x, y float64) [2]float64 {
	p.t.Helper()
	p.await("$(%q)", selector)
	return valueOf[[2]float64](p, fmt.Sprintf("((b) => [b.x + %g * b.width, b.y + %g * b.height])($(%q).getBoundingClientRect())", x, y, selector))
}

func point(name string) string { return fmt.Sprintf("[data-square=%s]", name) }

// try taps the two points of a move on the screen's board.
func (p *tab) try(move string) {
	p.t.Helper()
	p.tap(point(move[:2]), point(move[2:]))
}

// play tries moves, each until the screen shows it.
func (p *tab) play(moves ...string) {
	p.t.Helper()
	for _, move := range moves {
		p.await("window.before = $('.board')?.dataset.fen")
		p.try(move)
		p.await("$('.board').dataset.fen !== before")
	}
}

func (p *tab) write(selector, text string) {
	p.t.Helper()
	p.tap(selector)
	p.insert(text)
}

func (p *tab) pick(input string, files ...string) {
	p.t.Helper()
	p.await("$('main')")
	p.upload(input, files)
}

// download taps a button, and returns the content of the file that it saves.
func (p *tab) download(selector, pattern string) string {
	p.t.Helper()
	p.tap(selector)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if paths, _ := filepath.Glob(filepath.Join(p.downloads, pattern)); paths != nil {
			if data, _ := os.ReadFile(paths[0]); len(data) > 0 && os.Remove(paths[0]) == nil {
				return string(data)
			}
		}
	}
	p.t.Fatalf("%s saved no %s", selector, pattern)
	return ""
}

// misfits lists what a person would stumble over: a page wider than the screen, a missing
// word, a board that is cut off, and on a touch screen a button that is too small for a finger.
const misfits = `((width, height, touch) => [
	document.documentElement.scrollWidth > width && 'it is too wide',
	/undefined|NaN|null|\[object/.test(document.body.innerText) && 'it lacks a word',
	(scrollTo(0, 0), $('.with-board > .board')?.getBoundingClientRect().height > height && 'the board is cut off'),
	...[...document.querySelectorAll('button, nav a')].map((e) => touch && e.checkVisibility() && e.offsetHeight < 44 && (e.id || e.innerText) + ' is too small'),
	...[...document.querySelectorAll('button, .player b')].map((e) => e.clientWidth && e.scrollWidth > e.clientWidth + 1 && e.innerText + ' is cut'),
].filter(Boolean))(%d, %d, %t)`

// look checks that a state fits each screen, and with -shots saves it in both languages.
func (p *tab) look(state string) {
	p.t.Helper()
	rounds := 1
	if *shots != "" {
		rounds = 2
	}
	for range rounds {
		for _, s := range p.sizes {
			if s == television && *shots == "" {
				continue // it is the laptop's layout, enlarged
			}
			p.resize(s)
			p.await("innerWidth >= %d && innerHeight >= %d", s.width, s.height)
			if found := valueOf[[]string](p, fmt.Sprintf(misfits, s.width, s.height, s.touch)); len(found) > 0 {
				p.t.Errorf("%s on a %s screen: %q", state, s.name, found)
			}
			p.shoot(state + "-" + s.name + "-" + valueOf[string](p, "document.documentElement.lang.slice(0, 2)"))
		}
		if *shots != "" {
			p.await("$('#language')?.click() ?? true")
			time.Sleep(time.Second) // for the view in this language
		}
	}
	p.resize(p.screen)
}

func (p *tab) shoot(name string) {
	if *shots != "" {
		if err := os.WriteFile(filepath.Join(*shots, strings.ReplaceAll(name, "/", "-")+".png"), p.screenshot(), 0o666); err != nil {
			p.t.Error(err)
		}
	}
}
