package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/live"
)

func Example() {
	page, err := live.Open(nil)
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(page) // a program would call http.ListenAndServe("127.0.0.1:8090", page)
	defer server.Close()

	for _, name := range []string{"before.jpg", "after.jpg"} {
		img, err := frame.Load("../../testdata/" + name)
		if err == nil {
			err = page.Feed(context.Background(), frame.Frame{Image: img, Still: true})
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	if err := page.Flush(context.Background(), nil); err != nil {
		log.Fatal(err)
	}

	resp, err := http.Get(server.URL + "/api/state")
	if err != nil {
		log.Fatal(err)
	}
	var state struct{ Moves []string }
	err = json.NewDecoder(resp.Body).Decode(&state)
	fmt.Println(state.Moves, err, resp.Body.Close(), page.Close())
	// Output: [h2e2] <nil> <nil> <nil>
}

func ExampleLoadCredentials() {
	dir, err := os.MkdirTemp("", "crescent")
	if err != nil {
		log.Fatal(err)
	}
	c, err := live.LoadCredentials(filepath.Join(dir, "lan.json"), []string{"192.168.1.20"})
	if err != nil {
		log.Fatal(err)
	}
	// The tokens go into live.Options, and the certificate into a tls.Config.
	fmt.Println(c.Certificate.Leaf.IPAddresses, len(c.Token), os.RemoveAll(dir))
	// Output: [192.168.1.20] 26 <nil>
}
