package live

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/crescent/crescent/internal/atomicfile"
)

// Credentials are what a [Server] needs on a local network. Browsers
// give a page their camera only over HTTPS, hence the certificate.
type Credentials struct {
	Certificate       tls.Certificate // signed by itself, so a browser warns of it once
	Token, WatchToken string
}

const (
	credentialsVersion = 1
	// Apple's systems refuse a certificate that is valid for more than 825 days.
	certificateLife = 800 * 24 * time.Hour
	// renewalMargin keeps a certificate from expiring during an evening, and allows for a phone's wrong clock.
	renewalMargin = 48 * time.Hour
)

// credentialsFile is the stored form, with the certificate and its key in DER.
type credentialsFile struct {
	Version     int    `json:"version"`
	Token       string `json:"token"`
	WatchToken  string `json:"watch_token"`
	Certificate []byte `json:"certificate"`
	Key         []byte `json:"key"`
}

// LoadCredentials returns the credentials in a file that only its owner can read, and
// makes it and its folder if need be. The tokens last as long as the file, so that phones
// stay connected over a restart. The certificate is replaced when it is about to expire,
// or does not cover all the hosts, which are names or IP addresses.
func LoadCredentials(path string, hosts []string) (Credentials, error) {
	stored, err := readCredentials(path)
	if err != nil {
		return Credentials{}, fmt.Errorf("%s: %w", path, err)
	}
	certificate, err := stored.certificate()
	uncovered := func(host string) bool { return certificate.Leaf.VerifyHostname(host) != nil }
	if err != nil || time.Until(certificate.Leaf.NotAfter) < renewalMargin || slices.ContainsFunc(hosts, uncovered) {
		if err := stored.renew(hosts); err != nil {
			return Credentials{}, err
		}
		if err := stored.save(path); err != nil {
			return Credentials{}, err
		}
		certificate, err = stored.certificate()
	}
	return Credentials{certificate, stored.Token, stored.WatchToken}, err
}

// readCredentials returns new tokens if there is no file yet.
func readCredentials(path string) (stored credentialsFile, err error) {
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(data) == 0:
		return credentialsFile{Version: credentialsVersion, Token: rand.Text(), WatchToken: rand.Text()}, nil
	case err != nil:
		return stored, errors.Unwrap(err)
	case json.Unmarshal(data, &stored) != nil || stored.Version <= credentialsVersion && (stored.Token == "" || stored.WatchToken == ""):
		return stored, errors.New("the file is damaged: delete it to get new addresses")
	case stored.Version > credentialsVersion:
		return stored, fmt.Errorf("it has version %d, and this release reads version %d", stored.Version, credentialsVersion)
	}
	return stored, nil
}

func (c *credentialsFile) certificate() (tls.Certificate, error) {
	leaf, leafErr := x509.ParseCertificate(c.Certificate)
	key, keyErr := x509.ParsePKCS8PrivateKey(c.Key)
	return tls.Certificate{Certificate: [][]byte{c.Certificate}, PrivateKey: key, Leaf: leaf}, errors.Join(leafErr, keyErr)
}

func (c *credentialsFile) renew(hosts []string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "crescent"},
		NotBefore: time.Now().Add(-renewalMargin), NotAfter: time.Now().Add(certificateLife),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	if c.Certificate, err = x509.CreateCertificate(rand.Reader, template, template, key.Public(), key); err != nil {
		return err
	}
	c.Key, err = x509.MarshalPKCS8PrivateKey(key)
	return err
}

func (c *credentialsFile) save(path string) error {
	data, err := json.MarshalIndent(c, "", "\t")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// An empty file comes first, since its replacement inherits its permissions.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, append(data, '\n'))
}
