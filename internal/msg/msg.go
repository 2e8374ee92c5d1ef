// Package msg makes errors and other messages that can be printed in another language.
//
// A message keeps its key, which is its English format string, and its operands with their
// types. It reads as English wherever it is printed in the usual way, and a [Printer] gives it
// in the reader's language. Keys are constants, so that a test can find them in the source.
package msg

import (
	"errors"
	"fmt"
)

// A Message is a value that tells how its English is put together. A type of error, or any other
// type that prints a sentence, becomes one like this:
//
//	func (e *Error) Error() string { return msg.English(e) }
//
//	func (e *Error) Message() (key string, args []any) {
//		return msg.Textf("there is no game %d", e.Game).Message()
//	}
type Message interface {
	Message() (key string, args []any)
}

// Of returns m's message as a Text, which prints as that whatever else m is.
func Of(m Message) Text {
	key, args := m.Message()
	return Text{key, args, English(m)}
}

// English returns m as it reads in English.
func English(m Message) string { return Printer{}.Sprint(m) }

// A Text is a message that is not an error. The zero value is empty.
type Text struct {
	key     string
	args    []any
	english string
}

// Textf is like [fmt.Sprintf]. The operands must not change afterwards, and no width may be a '*'.
func Textf(format string, args ...any) Text {
	return Text{format, args, fmt.Sprintf(format, args...)}
}

// String returns the text in English.
func (t Text) String() string { return t.english }

// Message implements [Message].
func (t Text) Message() (key string, args []any) { return t.key, t.args }

// Join lists parts with a separator between them. Its key is that separator between two %v.
func Join[T any](parts []T, separator string) Text {
	switch len(parts) {
	case 0:
		return Text{}
	case 1:
		return Textf("%v", parts[0])
	}
	half := len(parts) / 2
	return Textf("%v"+separator+"%v", Join(parts[:half], separator), Join(parts[half:], separator))
}

// A Key is a message without operands. It suits a constant, or a name from a table of ours.
// An operand that is a plain string is the user's text, and is never translated.
type Key string

// String returns the key itself.
func (k Key) String() string { return string(k) }

// New is like [errors.New].
func New(text string) error { return &wrapsOne{Text: Text{key: text, english: text}} }

// Errorf is like [fmt.Errorf], on the terms of [Textf].
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	text := Text{format, args, err.Error()}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return &wrapsSeveral{text, several.Unwrap()}
	}
	return &wrapsOne{text, errors.Unwrap(err)}
}

type wrapsOne struct {
	Text
	cause error // may be nil
}

func (e *wrapsOne) Error() string { return e.english }
func (e *wrapsOne) Unwrap() error { return e.cause }

type wrapsSeveral struct {
	Text
	causes []error
}

func (e *wrapsSeveral) Error() string   { return e.english }
func (e *wrapsSeveral) Unwrap() []error { return e.causes }
