package live

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func mustLoad(t *testing.T, path string, hosts ...string) Credentials {
	t.Helper()
	c, err := LoadCredentials(path, hosts)
	if err != nil {
		t.Fatal(err)
	}
	for _, host := range hosts {
		if err := c.Certificate.Leaf.VerifyHostname(host); err != nil || time.Now().After(c.Certificate.Leaf.NotAfter) {
			t.Errorf("the certificate does not serve %s: %v", host, err)
		}
	}
	return c
}

func TestCredentialsAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "crescent", "lan.json")
		first := mustLoad(t, path, "localhost", "192.0.2.7")
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("the file: %v, %v", info.Mode(), err)
		}
		if again := mustLoad(t, path, "192.0.2.7"); !bytes.Equal(again.Certificate.Leaf.Raw, first.Certificate.Leaf.Raw) {
			t.Error("a restart made a new certificate")
		}
		mustLoad(t, path, "192.0.2.8") // on another network
		time.Sleep(certificateLife + time.Hour)
		if later := mustLoad(t, path, "192.0.2.8"); later.Token != first.Token || later.WatchToken != first.WatchToken {
			t.Error("a new certificate brought new tokens")
		}
		if other := mustLoad(t, path+"2"); other.Token == first.Token || first.Token == first.WatchToken || len(first.Token) < 26 {
			t.Errorf("the tokens are not random: %+v", first)
		}
	})
}

func TestStoredCredentials(t *testing.T) {
	for content, want := range map[string]string{
		`{"version":1,"token":"A","watch_token":"B","certificate":"","key":""}`: "",
		`{"version":2}`: "version 2",
		`{"version":1}`: "damaged",
		`{"vers`:        "damaged",
	} {
		path := filepath.Join(t.TempDir(), "lan.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if want == "" {
			if c := mustLoad(t, path, "localhost"); c.Token != "A" || c.WatchToken != "B" {
				t.Errorf("%s gives %+v", content, c)
			}
		} else if _, err := LoadCredentials(path, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", content, err)
		}
	}
}
