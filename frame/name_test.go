package frame

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"testing"
)

func TestSourceName(t *testing.T) {
	for source, want := range map[string]string{
		"-":                                      "standard input",
		"camera:0":                               "camera:0",
		`C:\games\me@club.mp4`:                   `C:\games\me@club.mp4`,
		"http://cam:8080/video":                  "http://cam:8080/video",
		"http://cam/board@2x.jpg":                "http://cam/board@2x.jpg",
		"rtsp://me:secret@cam:554/1":             "rtsp://me:xxxxx@cam:554/1",
		"rtsp://me:se/c#r?e t@@cam/1":            "rtsp://me:xxxxx@cam/1",
		"http://me@club.org:secret@cam":          "http://me@club.org:xxxxx@cam",
		"http://cam/v?user=me&pwd=se&cr#et":      "http://cam/v?xxxxx",
		"http://cam/v?pwd=se:cr@et":              "http://cam/v?xxxxx",
		"http://cam:81/v?pwd=se@cret":            "http://cam:xxxxx",
		"rtsp://cam/user=me_password=se/cret_1":  "rtsp://cam/user=me_password=xxxxx",
		"srt://cam:9000?passphrase=secretsecret": "srt://cam:9000?xxxxx",
		"me:secret@cam/video":                    "me:xxxxx@cam/video",
		"rtsp:/me:secret@cam/video":              "rtsp:xxxxx@cam/video",
		"cam/video?pwd=secret":                   "cam/video?xxxxx",
	} {
		if got := SourceName(source); got != want {
			t.Errorf("%s is shown as %s, want %s", source, got, want)
		}
	}
}

func TestLoadHidesThePasswordOfAURL(t *testing.T) {
	_, err := Load("http://me:secret@cam/photo.jpg")
	if !errors.As(err, new(*fs.PathError)) || strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
}

func TestEscapeLogin(t *testing.T) {
	for _, password := range []string{"plain", "a/b", "a#b", "12#34", "#", "a?b", "a@b", "a/b@c", "100%", "a b", "密码/"} {
		u, err := url.Parse(escapeLogin("rtsp://me:" + password + "@cam:554/1?to=a@b"))
		if err != nil {
			t.Errorf("%s: %v", password, err)
		} else if got, _ := u.User.Password(); got != password || u.Host != "cam:554" || u.RawQuery != "to=a@b" {
			t.Errorf("%s: %v", password, u)
		}
	}
	for _, address := range []string{"http://cam:8080/board@2x.jpg", "http://me:a%2Fb@cam/", "udp://@239.0.0.1:1234"} {
		if got := escapeLogin(address); got != address {
			t.Errorf("%s became %s", address, got)
		}
	}
}

func TestRedactHidesAPasswordTakenForAHost(t *testing.T) {
	for source, complaint := range map[string]string{
		"http://me:4711/x@cam/":  "dial tcp me:4711: refused",
		"http://me:a@4711/x@cam": "lookup 4711: no such host",
	} {
		if got := named(source, errors.New(complaint)).Error(); strings.Contains(got, "4711") || !strings.Contains(got, "%2F") {
			t.Error(got)
		}
	}
}

func FuzzPasswordsStayHidden(f *testing.F) {
	f.Add("a/", "#b")
	f.Add("1?x=@", " '@y")
	f.Fuzz(func(t *testing.T, before, after string) {
		const mark = "SECRET"
		password := before + mark + after
		for _, source := range []string{"rtsp://me:" + password + "@cam/1", "http://cam:81/v?user=me&pwd=" + password} {
			err := named(source, fmt.Errorf("cannot open '%s': %s: refused", source, escapeLogin(source)))
			if strings.Contains(err.Error(), mark) {
				t.Error(err)
			}
		}
	})
}
