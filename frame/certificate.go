package frame

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	"github.com/crescent/crescent/internal/msg"
)

// pinMark ends an https address with the fingerprint of the one certificate to trust.
// As a fragment it is never sent, and it goes wherever a source can be named.
const pinMark = "#sha256="

func fingerprint(c *x509.Certificate) string { return fmt.Sprintf("%x", sha256.Sum256(c.Raw)) }

// cutPin returns the address without its pin, and what enforces that. Without a pin the
// configuration is nil. The digits may have colons between them, as browsers show them.
func cutPin(address string) (string, *tls.Config, error) {
	address, pin, ok := strings.Cut(address, pinMark)
	if !ok {
		return address, nil, nil
	}
	if !strings.HasPrefix(strings.ToLower(address), "https:") {
		return "", nil, msg.Errorf("%s is for an https address only", pinMark)
	}
	pin = strings.ToLower(strings.ReplaceAll(pin, ":", ""))
	return address, &tls.Config{
		InsecureSkipVerify: true, // the pin takes the place of the authorities, the name and the dates
		VerifyConnection: func(s tls.ConnectionState) error {
			if got := fingerprint(s.PeerCertificates[0]); got != pin {
				return msg.Errorf("the server's certificate is not the one that the address names: its SHA-256 fingerprint is %s", got)
			}
			return nil
		},
	}, nil
}

// explainCertificate adds the remedy to the refusal of a certificate.
func explainCertificate(err error) error {
	refusal, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok {
		return err
	}
	return msg.Errorf("the server's certificate is not trusted (%w); if this is your camera, trust that one certificate by ending the address with %s",
		refusal.Err, pinMark+fingerprint(refusal.UnverifiedCertificates[0]))
}
