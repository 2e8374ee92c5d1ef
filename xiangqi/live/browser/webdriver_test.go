package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// object is a JSON object in a command of WebDriver.
type object map[string]any

// A session is the address of a browser's one window, in the protocol of https://www.w3.org/TR/webdriver2/.
type session string

// command sends parameters, if there are any, and returns the value of the answer.
func (s session) command(method, path string, parameters object) (json.RawMessage, error) {
	var body bytes.Buffer
	if parameters != nil {
		if err := json.NewEncoder(&body).Encode(parameters); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequest(method, string(s)+path, &body)
	if err != nil {
		return nil, err
	}
	request.Close = true // a driver may drop an idle connection just as it is used again
	response, err := (&http.Client{Timeout: 2 * patience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct{ Value json.RawMessage }
	if err = json.NewDecoder(response.Body).Decode(&answer); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %v: %s", path, parameters, answer.Value)
	}
	return answer.Value, err
}

// background runs a program until the test ends.
func background(t *testing.T, cmd *exec.Cmd) {
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		t.Skip(cmd.Args[0], "is not installed")
	}
	var output bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &output, patience
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("%s says:\n%s", cmd.Args[0], &output)
		}
	})
}

// startDriver runs a driver and its browser until the test ends, with nothing of the user's desktop or settings.
func startDriver(t *testing.T, program string, capabilities object, environment []string) session {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || free.Close() != nil {
		t.Fatal(err)
	}
	address, home := free.Addr().(*net.TCPAddr), t.TempDir()
	cmd := exec.Command(program, "--host=127.0.0.1", "--port="+strconv.Itoa(address.Port))
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "LC_ALL=C.UTF-8"}, environment...)
	background(t, cmd)

	driver := session("http://" + address.String())
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if _, err := driver.command(http.MethodGet, "/status", nil); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
	var created struct{ SessionID string }
	value, err := driver.command(http.MethodPost, "/session", object{"capabilities": object{"alwaysMatch": capabilities}})
	if err != nil || json.Unmarshal(value, &created) != nil {
		t.Fatalf("no session: %v", err)
	}
	s := driver + "/session/" + session(created.SessionID)
	t.Cleanup(func() {
		if _, err := s.command(http.MethodDelete, "", nil); err != nil {
			t.Error(err)
		}
	})
	return s
}

// driven is a window that is driven by WebDriver. It has a mouse, and its next page replaces the one before.
type driven struct {
	session
	t *testing.T
}

// ask gives a command, and returns its value.
func ask[T any](w driven, method, path string, parameters object) T {
	w.t.Helper()
	var v T
	value, err := w.command(method, path, parameters)
	if err == nil {
		err = json.Unmarshal(value, &v)
	}
	if err != nil {
		w.t.Fatal(err)
	}
	return v
}

func (w driven) post(path string, parameters object) json.RawMessage {
	w.t.Helper()
	return ask[json.RawMessage](w, http.MethodPost, path, parameters)
}

func (w driven) evaluate(expression string) json.RawMessage {
	w.t.Helper()
	return w.post("/execute/sync", object{"script": "return " + expression, "args": []string{}})
}

func (w driven) navigate(address string) { w.post("/url", object{"url": address}) }
func (w driven) reload()                 { w.post("/refresh", object{}) }
func (w driven) screenshot() []byte      { return ask[[]byte](w, http.MethodGet, "/screenshot", nil) }
func (w driven) click(at [2]float64)     { w.press(at) }

func (w driven) drag(from, to [2]float64) {
	w.press(from, [2]float64{(from[0] + to[0]) / 2, (from[1] + to[1]) / 2}, to)
}

// press holds the mouse's button down along a path.
func (w driven) press(path ...[2]float64) {
	var actions []object
	for i, at := range path {
		actions = append(actions, object{"type": "pointerMove", "x": int(at[0]), "y": int(at[1]), "duration": 0})
		if i == 0 {
			actions = append(actions, object{"type": "pointerDown", "button": 0})
		}
	}
	actions = append(actions, object{"type": "pointerUp", "button": 0})
	w.post("/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "parameters": object{"pointerType": "mouse"}, "actions": actions}}})
}

func (w driven) insert(text string) { w.sendKeys(":focus", text) }

func (w driven) upload(input string, files []string) { w.sendKeys(input, strings.Join(files, "\n")) }

func (w driven) sendKeys(selector, text string) {
	const idKey = "element-6066-11e4-a52e-4f735466cecf"
	element := ask[map[string]string](w, http.MethodPost, "/element", object{"using": "css selector", "value": selector})
	w.post("/element/"+element[idKey]+"/value", object{"text": text})
}

// resize returns once the page has the size, which in WebKit is later than its window.
func (w driven) resize(s screen) {
	var frame [2]int64
	if err := json.Unmarshal(w.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]"), &frame); err != nil {
		w.t.Fatal(err)
	}
	w.post("/window/rect", object{"width": s.width + frame[0], "height": s.height + frame[1]})
	w.evaluate(fmt.Sprintf(`new Promise(function check(done) {
		requestAnimationFrame(() => (innerWidth === %d ? done() : check(done)));
	})`, s.width))
}
