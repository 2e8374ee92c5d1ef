package browser

import (
	"fmt"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi/live"
)

// narrowest is the least width of Firefox's window. The page has the phone's layout in it.
const narrowest = 500

func TestFirefox(t *testing.T) {
	d := device{screen: screen{"firefox", laptop.width, laptop.height, false}, language: "zh-CN"}
	d.drive(t, "geckodriver", object{"moz:firefoxOptions": object{
		"args": []string{"-headless"},
		"prefs": object{ // geckodriver turns off updates and telemetry
			"intl.accept_languages":                   d.language,
			"network.proxy.allow_hijacking_localhost": true,
			"network.proxy.failover_direct":           false,
			"network.proxy.allow_bypass":              false,
			"network.captive-portal-service.enabled":  false,
			"network.connectivity-service.enabled":    false,
			"network.dns.disabled":                    true,
			"network.trr.mode":                        5, // off
			"media.gmp-manager.updateEnabled":         false,
			"dom.ipc.processPrelaunch.enabled":        false,
		},
	}})
	d.runMainUses(t)
}

// WebKit's MiniBrowser asks the network for nothing of its own.
func TestWebKit(t *testing.T) {
	d := device{screen: screen{"webkit", laptop.width, laptop.height, false}, language: "en-GB"}
	d.drive(t, "WebKitWebDriver", object{}, "LANGUAGE=en_GB", "DISPLAY="+startDisplay(t))
	d.runMainUses(t)
}

// startDisplay runs an X server until the test ends, and returns its name.
func startDisplay(t *testing.T) string {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	background(t, cmd)
	var number int
	if _, err := fmt.Fscanln(out, &number); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(":", number)
}

// drive makes the device the browser of a WebDriver program.
func (d *device) drive(t *testing.T, program string, capabilities object, environment ...string) {
	var x proxy
	server := httptest.NewServer(&x)
	t.Cleanup(server.Close)
	capabilities["proxy"] = object{"proxyType": "manual", "httpProxy": server.Listener.Addr().String(), "sslProxy": server.Listener.Addr().String()}
	capabilities["timeouts"] = object{"script": patience.Milliseconds()}
	s := startDriver(t, program, capabilities, environment)
	driven{s, t}.resize(d.screen)
	d.sizes = []screen{{d.name + "-narrow", narrowest, phone.height, false}, d.screen}
	d.newWindow = func(p *tab, address, script string) window {
		u, err := url.Parse(address)
		if err != nil {
			p.t.Fatal(err)
		}
		w := driven{s, p.t}
		x.serve(p, u.Host, script)
		p.t.Cleanup(func() {
			x.serve(nil, "", "")
			w.navigate("about:blank")
		})
		w.navigate(address)
		return w
	}
}

// runMainUses runs those that need no camera.
func (d *device) runMainUses(t *testing.T) {
	t.Run("files", d.recordsFromFiles)
	t.Run("video", d.sendsEachFrameOnceAtItsTime)
	t.Run("mend", d.settlesMendsAndUndoes)
	t.Run("archive", d.findsJoinsSplitsAndDeletes)
	t.Run("variations", d.analysesWithVariations)
	t.Run("room", d.showsTheRoom)
}

func (d *device) settlesMendsAndUndoes(t *testing.T) {
	c := openClub(t, evening, live.Options{})
	p := d.open(t, c.address+"#games")
	p.tap(oldest+"[value=open]", "#doubt-list button", "#move-is-right")
	p.await("!$('#doubts') && !$('#check')")
	p.tap("#moves [value$=g6g5]")
	p.play("g3g4") // in place of c3c4
	p.reads("#mend-effect", "later move stays", "保持不变")
	p.look("replace")
	p.tap("#apply-mend")
	c.saved(strings.Replace(firstGame, "c3c4", "g3g4", 1), secondGame)
	p.await("!$('#mend')")
	p.tap("#undo")
	c.saved(firstGame, secondGame)
	p.lists("c9e7", 10)
	p.tap("#undo")
	p.reads("#doubt-count", "1 to check", "1 处待核对")
}
