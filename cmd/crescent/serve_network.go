package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/live"
)

// The usual ports, so that bookmarks and open pages work again after a restart.
const (
	localPort = 8090
	lanPort   = 8443
)

// A network is where serve listens.
type network struct {
	listenFlag string
	lan        bool
	known      *servers
	identity   string // of the server, to which its ports belong

	local, secure net.Listener // secure is nil without --lan
	servers       []*http.Server
	// address is the page's, and localAddress the one for this computer's browser. Both hold any token.
	address, localAddress string
	otherHosts            []string
}

func (n *network) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&n.listenFlag, "listen", "",
		fmt.Sprintf("the `address` to listen on; port 0 picks one (default 127.0.0.1:%d, or :%d with --lan)", localPort, lanPort))
	cmd.Flags().BoolVar(&n.lan, "lan", false, "serve phones on the local network too, over HTTPS and with tokens")
}

// listen opens the ports, and gives opts what guards them. If it succeeds, the caller must call close.
func (n *network) listen(opts *live.Options) (err error) {
	var given *net.TCPAddr
	if n.listenFlag != "" {
		if given, err = net.ResolveTCPAddr("tcp", n.listenFlag); err != nil {
			return usagef("--listen: %w", err)
		}
		if given.IP == nil && !n.lan {
			given.IP = net.IPv4(127, 0, 0, 1)
		}
		if !given.IP.IsLoopback() && !n.lan {
			return usagef("other machines could reach %s: add --lan, which guards the page with HTTPS and tokens", n.listenFlag)
		}
	}
	if n.lan {
		if err := n.listenOnLAN(given, opts); err != nil {
			return err
		}
		// This computer's browser is spared the warning, and OBS, which cannot dismiss it, gets the overlay.
		given = nil
	}
	if n.local, err = n.listenAt(given, "127.0.0.1", localPort); err != nil {
		n.close()
		return err
	}
	opts.LocalURL = "http://" + n.local.Addr().String() + "/"
	n.localAddress = withToken(opts.LocalURL, opts.Token)
	n.address = cmp.Or(n.address, n.localAddress)
	return nil
}

// listenAt listens at the given address, or without one at the host and the server's own port.
func (n *network) listenAt(given *net.TCPAddr, host string, usual int) (net.Listener, error) {
	if given != nil {
		return net.Listen("tcp", given.String())
	}
	return n.known.listen(n.identity, host, usual)
}

func (n *network) listenOnLAN(given *net.TCPAddr, opts *live.Options) error {
	hosts, err := lanHosts(given)
	if err != nil {
		return err
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return err
	}
	credentials, err := live.LoadCredentials(filepath.Join(dir, "crescent", "lan.json"), append([]string{"localhost", "127.0.0.1"}, hosts...))
	if err != nil {
		return err
	}
	l, err := n.listenAt(given, "", lanPort)
	if err != nil {
		return err
	}
	// HTTP/2 lets a phone's many requests share one connection.
	n.secure = tls.NewListener(l, &tls.Config{Certificates: []tls.Certificate{credentials.Certificate}, NextProtos: []string{"h2", "http/1.1"}})
	_, port, _ := net.SplitHostPort(l.Addr().String())
	opts.Token, opts.WatchToken = credentials.Token, credentials.WatchToken
	opts.PublicURL = "https://" + net.JoinHostPort(hosts[0], port) + "/"
	n.address, n.otherHosts = withToken(opts.PublicURL, opts.Token), hosts[1:]
	return nil
}

// lanHosts returns the addresses at which a phone may reach a listener, the likeliest first.
func lanHosts(given *net.TCPAddr) ([]string, error) {
	if given != nil && given.IP != nil && !given.IP.IsUnspecified() {
		return []string{given.IP.String()}, nil
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var ips []net.IP
	for _, i := range interfaces {
		addrs, _ := i.Addrs() // one that cannot be asked has none to offer
		for _, a := range addrs {
			if subnet, ok := a.(*net.IPNet); ok && i.Flags&net.FlagRunning != 0 && subnet.IP.To4() != nil && subnet.IP.IsGlobalUnicast() {
				ips = append(ips, subnet.IP.To4())
			}
		}
	}
	if ips == nil {
		return nil, msg.New("this computer is on no network: connect it to the same Wi-Fi as the phone")
	}
	return likeliestFirst(ips), nil
}

// likeliestFirst orders IPv4 addresses. Routers mostly give out 192.168, VPNs 10, and virtual
// machines 172; an address that ends in 1 is mostly of a network that this computer made itself.
func likeliestFirst(ips []net.IP) (hosts []string) {
	rank := func(ip net.IP) int {
		r := slices.Index([]byte{172, 10, 192}, ip[0])
		if ip[3] != 1 && ip.IsPrivate() {
			r += 3
		}
		return r
	}
	slices.SortStableFunc(ips, func(a, b net.IP) int { return cmp.Compare(rank(b), rank(a)) })
	for _, ip := range ips {
		hosts = append(hosts, ip.String())
	}
	return hosts
}

func withToken(address, token string) string {
	if token == "" {
		return address
	}
	return address + "?token=" + token
}

// explain tells people how to reach the page from the network.
func (n *network) explain(opts *live.Options, say func(format string, args ...any)) {
	if n.secure == nil {
		return
	}
	say("%s", drawQR(n.address, prepareWideConsole()))
	say("Scan this with your phone. Its browser will warn of the certificate, which this computer made: choose to go on.")
	for _, host := range n.otherHosts {
		say("If the phone cannot connect, this computer is also at %s", host)
	}
	say("For spectators: %s", withToken(opts.PublicURL, opts.WatchToken))
	say("On this computer: %s", n.localAddress)
}

// serve answers requests from now on, and calls fail if it no longer can.
func (n *network) serve(page http.Handler, fail func(error)) {
	for _, l := range n.listeners() {
		server := &http.Server{
			Handler: page, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
			ErrorLog: log.New(io.Discard, "", 0), // each browser's refusal of the certificate would be logged
		}
		n.servers = append(n.servers, server)
		go func() { fail(server.Serve(l)) }()
	}
}

// port returns that of the page's address.
func (n *network) port() int { return portOf(cmp.Or(n.secure, n.local)) }

func (n *network) listeners() []net.Listener {
	return slices.DeleteFunc([]net.Listener{n.local, n.secure}, func(l net.Listener) bool { return l == nil })
}

// close gives the last answers a moment, and then drops all connections. Nothing is left to lose by then.
func (n *network) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, server := range n.servers {
		_, _ = server.Shutdown(ctx), server.Close()
	}
	for _, l := range n.listeners() {
		_ = l.Close()
	}
}
