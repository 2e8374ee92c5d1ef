package browser

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var shots = flag.String("shots", "", "save a screenshot of each state, in both languages, in this `folder`")

// patience is how long the page may take to reach a state. It is long, for a busy machine.
const patience = time.Minute

// A device is a running Chromium with a screen, a language and a camera.
type device struct {
	name          string
	width, height int64
	language      string
	ctx           context.Context
	camera        string // the video that it plays
	downloads     string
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
	expected string // what the console may complain of
}

// prelude runs before the page's scripts. Headless Chromium has no voices, so it notes what would be spoken.
// It also keeps from the page a click that misses what [tab.tap] aimed at.
const prelude = `
	window.spoken = [];
	speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
	window.$ = (selector) => [...document.querySelectorAll(selector)].find((e) => e.checkVisibility());
	addEventListener('click', (event) => {
		if (!event.isTrusted) return;
		aim.hit ||= Boolean(event.target.closest(aim.selector));
		if (aim.hit) return;
		event.stopImmediatePropagation();
		event.preventDefault();
	}, { capture: true });`

func (d *device) open(t *testing.T, address string) *tab {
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
			if err == nil && m.Type != "debug" && (p.expected == "" || !strings.Contains(m.Text, p.expected)) {
				t.Errorf("the console says: %v", m)
			}
			p.mu.Unlock()
		}
	})
	var kind []chromedp.EmulateViewportOption
	if d.width < d.height {
		kind = append(kind, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	call(p, "Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": prelude})
	call(p, "Page.setDownloadBehavior", map[string]string{"behavior": "allow", "downloadPath": d.downloads})
	p.do(chromedp.EmulateViewport(d.width, d.height, kind...), chromedp.Navigate(address))
	return p
}

// tolerate lets the console complain of one thing from now on.
func (p *tab) tolerate(complaint string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = complaint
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
			p.shoot("failure")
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
	return run(p, chromedp.Evaluate[bool]("aim.hit"))
}

// play makes a move on the screen's board.
func (p *tab) play(move string) {
	p.t.Helper()
	p.tap(fmt.Sprintf("[data-square=%s]", move[:2]), fmt.Sprintf("[data-square=%s]", move[2:]))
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

// look checks that a state fits the screen and lacks no words, and with -shots saves it in both languages.
func (p *tab) look(state string) {
	p.t.Helper()
	if !run(p, chromedp.Evaluate[bool](fmt.Sprintf(`document.documentElement.scrollWidth <= %d && !/undefined|NaN|null/.test(document.body.innerText)`, p.width))) {
		p.t.Errorf("%s is too wide, or lacks a word:\n%s", state, run(p, chromedp.Evaluate[string]("document.body.innerText")))
	}
	if *shots == "" {
		return
	}
	for range 2 {
		time.Sleep(700 * time.Millisecond) // for the view in this language, and the preview
		p.await("scrollTo(0, 0) ?? true")
		p.shoot(state + "-" + run(p, chromedp.Evaluate[string]("document.documentElement.lang.slice(0, 2)")))
		p.await("$('#language')?.click() ?? true")
	}
}

func (p *tab) shoot(name string) {
	if *shots != "" {
		if err := os.WriteFile(filepath.Join(*shots, p.name+"-"+name+".png"), run(p, chromedp.CaptureScreenshot()), 0o666); err != nil {
			p.t.Error(err)
		}
	}
}
