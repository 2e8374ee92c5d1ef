package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/crescent/crescent/internal/atomicfile"
)

const serversVersion = 1

// servers is what lets several on one computer keep their addresses and their
// records, in whatever order they are started again. The page works without it.
type servers struct {
	Version int `json:"version"`
	// Ports has the identity of the server that last listened at each, after the usual port that it stands for.
	Ports map[int]map[int]string `json:"ports"`
	// Suffixes has what follows the date in the name of a server's record, after its folder and its port.
	Suffixes map[string]string `json:"suffixes"`

	path string // or "" if it is not to be written
}

func loadServers() *servers {
	s := &servers{Version: serversVersion}
	if dir, err := os.UserConfigDir(); err == nil {
		s.path = filepath.Join(dir, "crescent", "servers.json")
	}
	if data, err := os.ReadFile(s.path); err == nil && json.Unmarshal(data, s) == nil && s.Version != serversVersion {
		s = new(servers)
	}
	return s
}

func (s *servers) save() {
	if data, err := json.Marshal(s); err == nil && s.path != "" && os.MkdirAll(filepath.Dir(s.path), 0o700) == nil {
		_ = atomicfile.WriteFile(s.path, data)
	}
}

// with returns a copy of a map, which may be nil, that has one more entry.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	out := map[K]V{}
	maps.Copy(out, m)
	out[key] = value
	return out
}

// identity tells a server from others by a path and some text. It is a hash, since a source may hold a password.
func identity(path, text string) string {
	path, _ = filepath.Abs(path) // without it the text alone tells
	sum := sha256.Sum256([]byte(path + "\n" + text))
	return fmt.Sprintf("%x", sum[:8])
}

// listen listens at a port that the server has had, or else at the usual one, or else at any.
func (s *servers) listen(identity, host string, usual int) (l net.Listener, err error) {
	owners := s.Ports[usual]
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(owners)), func(port int) bool { return owners[port] != identity })
	for _, port := range append(own, usual, 0) {
		if l, err = net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port))); err == nil {
			s.Ports = with(s.Ports, usual, with(owners, portOf(l), identity))
			s.save()
			return l, nil
		}
	}
	return nil, err
}

func portOf(l net.Listener) int { return int(netip.MustParseAddrPort(l.Addr().String()).Port()) }

// datedSuffix matches what tells the default records of several servers in one folder apart.
var datedSuffix = regexp.MustCompile(`^crescent-[\d-]{10}((?:_\d+)*)`)

func (s *servers) suffix(port int) string { return s.Suffixes[identity("", strconv.Itoa(port))] }

// keepRecord notes the default record that the server at a port has got.
func (s *servers) keepRecord(port int, path string) {
	if m := datedSuffix.FindStringSubmatch(filepath.Base(path)); m != nil && m[1] != s.suffix(port) {
		s.Suffixes = with(s.Suffixes, identity("", strconv.Itoa(port)), m[1])
		s.save()
	}
}
