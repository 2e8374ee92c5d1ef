package record

import (
	"errors"
	"regexp"

	"github.com/crescent/crescent/internal/msg"
)

// A foreignError names a format of game records that is known but not read.
type foreignError struct{ format, advice msg.Key }

func (e *foreignError) Error() string { return msg.English(e) }

func (e *foreignError) Message() (key string, args []any) {
	return msg.Textf("it is %v, which crescent does not read: %v", e.format, e.advice).Message()
}

func (e *foreignError) Unwrap() []error { return []error{ErrFormat, errors.ErrUnsupported} }

const saveInCCBridge = "open it in CCBridge (象棋桥) and save it as PGN or XQF"

var foreignFormats = []struct {
	head *regexp.Regexp
	foreignError
}{
	{regexp.MustCompile(`^CCBridge Record`), foreignError{"a CCBridge record (CBR)", saveInCCBridge}},
	{regexp.MustCompile(`^CCBridgeLibrary`), foreignError{"a CCBridge library (CBL)", saveInCCBridge}},
	{regexp.MustCompile(`^\x{feff}?\s*(<\?xml[^>]*>\s*)?<ChineseChessRecord\b`), foreignError{"a CCBridge record in XML (CBF)", saveInCCBridge}},
	// Only numbers: 1, the count of plies, and ten for each.
	{regexp.MustCompile(`^1 \d+ (\d+ +){9}[\d\s]+$`), foreignError{"a QQ Xiangqi record (CHE)", "convert it with che2pgn of ElephantEye's XQFTOOLS"}},
	// Strings that each start with their length, of which a move is like "7C-4C". Each pattern
	// begins with a fixed byte, without which the search would take as long as reading a game.
	{regexp.MustCompile(`\x05(Moves|\d[A-J]-\d[A-J])\x05\d[A-J]-\d[A-J]`), moveSky},
	{regexp.MustCompile(`\x04Ends\x08Comments`), moveSky},
}

var moveSky = foreignError{"a MoveSky (弈天) record (MXQ)", "convert it with mxq2pgn of ElephantEye's XQFTOOLS"}

// foreignFormat returns the error for a file that starts with head, if its format is one of those.
func foreignFormat(head []byte) error {
	for _, f := range foreignFormats {
		if f.head.Match(head) {
			return &f.foreignError
		}
	}
	return nil
}
