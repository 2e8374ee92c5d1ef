package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// start runs Chromium until the test ends.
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
	ctx, _ = chromedp.NewContext(ctx) // it ends with the allocator
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	d.sizes = []screen{phone, sideways, laptop, television}
	d.newWindow = func(p *tab, address, script string) window { return openChromium(ctx, p, address, script) }
}

// chromium is a window that is driven by the DevTools protocol.
type chromium struct {
	t     *testing.T
	ctx   context.Context
	touch bool
}

func openChromium(browser context.Context, p *tab, address, script string) window {
	ctx, closeTab := chromedp.NewContext(browser)
	var listening sync.WaitGroup
	p.t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			if err == nil && m.Type != "debug" {
				p.complain(m.Text)
			}
		}
	})
	w := chromium{p.t, ctx, p.touch}
	send(w, "Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": script})
	send(w, "Page.setDownloadBehavior", map[string]string{"behavior": "allow", "downloadPath": p.downloads})
	w.resize(p.screen)
	run(w, chromedp.Navigate(address))
	return w
}

func run[T any](w chromium, action chromedp.Action[T]) T {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	v, err := chromedp.Run(ctx, action)
	if err != nil {
		w.t.Fatal(err)
	}
	return v
}

func send[T any](w chromium, method string, params T) {
	w.t.Helper()
	run(w, chromedp.Func(func(ctx context.Context, t *chromedp.Target) error { return t.Call(ctx, method, params, nil) }))
}

// call sends a command of the DevTools protocol, in a use that is for Chromium alone.
func call[T any](p *tab, method string, params T) {
	p.t.Helper()
	send(p.window.(chromium), method, params)
}

func (w chromium) evaluate(expression string) json.RawMessage {
	w.t.Helper()
	return json.RawMessage(run(w, chromedp.Evaluate[string]("JSON.stringify("+expression+")")))
}

func (w chromium) click(at [2]float64) { run(w, chromedp.MouseClickXY(at[0], at[1])) }
func (w chromium) insert(text string)  { send(w, "Input.insertText", map[string]string{"text": text}) }
func (w chromium) reload()             { run(w, chromedp.Steps(chromedp.Reload())) }
func (w chromium) screenshot() []byte  { return run(w, chromedp.CaptureScreenshot()) }

func (w chromium) upload(input string, files []string) {
	run(w, chromedp.SetUploadFiles(chromedp.CSS(input), files))
}

func (w chromium) resize(s screen) {
	if s.touch {
		run(w, chromedp.EmulateViewport(s.width, s.height, chromedp.EmulateMobile, chromedp.EmulateTouch))
	} else {
		run(w, chromedp.EmulateViewport(s.width, s.height))
	}
}

func (w chromium) drag(from, to [2]float64) {
	w.t.Helper()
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
		if w.touch {
			send(w, "Input.dispatchTouchEvent", input{Type: []string{"touchStart", "touchMove", "touchMove", "touchEnd"}[i], Points: []point{at}[:min(1, 3-i)]})
		} else {
			send(w, "Input.dispatchMouseEvent", input{at, []string{"mousePressed", "mouseMoved", "mouseMoved", "mouseReleased"}[i], "left", 1, nil})
		}
	}
}
