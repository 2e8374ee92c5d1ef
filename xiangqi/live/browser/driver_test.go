package browser

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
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

func (s screen) emulate() chromedp.Action[chromedp.Void] {
	if s.touch {
		return chromedp.EmulateViewport(s.width, s.height, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	return chromedp.EmulateViewport(s.width, s.height)
}

// A device is a running Chromium with a screen, a language and a camera.
type device struct {
	screen
	language  string
	ctx       context.Context
	camera    string // the video that it plays
	downloads string
}

func (d *device) start(t *testing.T) {
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Skip("Chromium is not installed")
	}
	d.camera, d.downloads = filepath.Join(t.TempDir(), "camera.y4m"), t.TempDir()
	film(t, d.camera, newScene())
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Env("LC_ALL=C.UTF-8"), // or it cannot save a file under a Chinese name
		chromedp.StartTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("accept-lang", d.language),
		chromedp.Flag("use-fake-ui-for-media-stream", true), chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-video-capture", d.camera))
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), opts...)
	t.Cleanup(stopAllocator)
	d.ctx, _ = chromedp.NewContext(ctx) // it ends with the allocator
	if err := chromedp.Do(d.ctx); err != nil {
		t.Fatal(err)
	}
}

// A tab is one page of a device. Its methods act as a person would, and fail the test if they cannot.
type tab struct {
	*device
	t   *testing.T
	ctx context.Context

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
	speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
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
	ctx, closeTab := chromedp.NewContext(d.ctx)
	p := &tab{device: d, t: t, ctx: ctx}
	var listening sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			p.mu.Lock()
			if err == nil && m.Type != "debug" && !slices.ContainsFunc(p.expected, func(words string) bool { return strings.Contains(m.Text, words) }) {
				t.Errorf("the console says: %v", m)
			}
			p.mu.Unlock()
		}
	})
	call(p, "Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": prelude + strings.Join(scripts, "")})
	call(p, "Page.setDownloadBehavior", map[string]string{"behavior": "allow", "downloadPath": d.downloads})
	p.do(d.emulate(), chromedp.Navigate(address))
	return p
}

// tolerate lets the console complain of some things from now on.
func (p *tab) tolerate(complaints ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = append(p.expected, complaints...)
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(actions...))
}

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	v, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return v
}

// call sends a command of the DevTools protocol.
func call[T any](p *tab, method string, params T) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, t *chromedp.Target) error { return t.Call(ctx, method, params, nil) }))
}

// await waits until an expression of JavaScript is true.
func (p *tab) await(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(patience); !run(p, chromedp.Evaluate[bool]("Boolean("+condition+")")); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.shoot("failure-" + p.t.Name())
			p.t.Fatalf("never true: %s\nThe page says:\n%s", condition, run(p, chromedp.Evaluate[string]("document.body.innerText")))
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
	at := run(p, chromedp.Evaluate[[2]float64]("aim.at"))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
	return run(p, chromedp.Evaluate[bool]("((hit) => { window.aim = undefined; return hit; })(aim.hit)"))
}

// at returns the pixel that lies at shares of an element's width and height.
func (p *tab) at(selector string, x, y float64) [2]float64 {
	p.t.Helper()
	p.await("$(%q)", selector)
	return run(p, chromedp.Evaluate[[2]float64](fmt.Sprintf("((b) => [b.x + %g * b.width, b.y + %g * b.height])($(%q).getBoundingClientRect())", x, y, selector)))
}

// drag presses at one pixel and lets go at another, with a finger if the screen is for that.
func (p *tab) drag(from, to [2]float64) {
	p.t.Helper()
	type point struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	type input struct {
		point
		Type   string  `json:"type"`
		Button string  `json:"button"`
		Clicks int     `json:"clickCount"`
		Points []point `json:"touchPoints"`
	}
	path := []point{{from[0], from[1]}, {(from[0] + to[0]) / 2, (from[1] + to[1]) / 2}, {to[0], to[1]}, {to[0], to[1]}}
	for i, at := range path {
		if p.touch {
			call(p, "Input.dispatchTouchEvent", input{Type: []string{"touchStart", "touchMove", "touchMove", "touchEnd"}[i], Points: []point{at}[:min(1, 3-i)]})
		} else {
			call(p, "Input.dispatchMouseEvent", input{at, []string{"mousePressed", "mouseMoved", "mouseMoved", "mouseReleased"}[i], "left", 1, nil})
		}
	}
}

func (p *tab) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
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
	call(p, "Input.insertText", map[string]string{"text": text})
}

func (p *tab) pick(input string, files ...string) {
	p.t.Helper()
	p.await("$('main')")
	p.do(chromedp.SetUploadFiles(chromedp.CSS(input), files))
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
		for _, s := range []screen{phone, sideways, laptop, television} {
			if s == television && *shots == "" {
				continue // it is the laptop's layout, enlarged
			}
			p.do(s.emulate())
			p.await("innerWidth >= %d && innerHeight >= %d", s.width, s.height)
			if found := run(p, chromedp.Evaluate[[]string](fmt.Sprintf(misfits, s.width, s.height, s.touch))); len(found) > 0 {
				p.t.Errorf("%s on a %s screen: %q", state, s.name, found)
			}
			p.shoot(state + "-" + s.name + "-" + run(p, chromedp.Evaluate[string]("document.documentElement.lang.slice(0, 2)")))
		}
		if *shots != "" {
			p.await("$('#language')?.click() ?? true")
			time.Sleep(time.Second) // for the view in this language
		}
	}
	p.do(p.emulate())
}

func (p *tab) shoot(name string) {
	if *shots != "" {
		if err := os.WriteFile(filepath.Join(*shots, strings.ReplaceAll(name, "/", "-")+".png"), run(p, chromedp.CaptureScreenshot()), 0o666); err != nil {
			p.t.Error(err)
		}
	}
}
