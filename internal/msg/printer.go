package msg

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
)

// A Printer prints messages for one reader. The zero value prints them in English, as they are.
type Printer struct {
	// Translate, if set, words the message with the given key from its operands, which are
	// strings by now. It reports false for a key that it does not know.
	Translate func(key string, operands []any) (string, bool)

	// Operand, if set, is offered each operand at any depth, and returns it or what to print
	// in its place, such as a move in the reader's notation.
	Operand func(arg any) any
}

// Sprintf prints the message that [Textf] would make.
func (p Printer) Sprintf(format string, args ...any) string { return p.Sprint(Textf(format, args...)) }

// Sprint prints a [Message], a [Key], an error that wraps messages, or a value of an enumeration,
// whose key is its name. Anything else is printed by [fmt.Sprint], but nil as nothing.
func (p Printer) Sprint(v any) string {
	if text, ok := p.sprint(v); ok || v == nil {
		return text
	}
	return fmt.Sprint(v)
}

// sprint reports false if v is data, and holds no words of ours.
func (p Printer) sprint(v any) (string, bool) {
	switch v := v.(type) {
	case Message:
		return p.format(v.Message()), true
	case Key:
		return p.translate(string(v), nil, string(v)), true
	case *fs.PathError:
		return p.format(v.Op+" %s: %w", []any{v.Path, v.Err}), true
	case error:
		if isEnumeration(v) { // the system's error numbers
			return p.sprint(Key(v.Error()))
		}
		return p.replaceCauses(v.Error(), v), true
	case fmt.Stringer:
		if isEnumeration(v) {
			return p.sprint(Key(v.String()))
		}
	}
	return "", false
}

func isEnumeration(v any) bool {
	value := reflect.ValueOf(v)
	return value.CanInt() || value.CanUint()
}

// replaceCauses prints the text of an error that has no key: its own words stay, and those of its causes are replaced.
func (p Printer) replaceCauses(text string, err error) string {
	causes := []error{errors.Unwrap(err)}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		causes = several.Unwrap()
	}
	done := ""
	for _, cause := range causes {
		if cause == nil {
			continue
		}
		if before, after, ok := strings.Cut(text, cause.Error()); ok {
			done, text = done+before+p.Sprint(cause), after
		} else { // the cause was reworded, as to hide a password
			text = p.replaceCauses(text, cause)
		}
	}
	return done + text
}

// format lets package fmt apply the key's verbs, so a translation need not repeat their precision or quotes.
func (p Printer) format(key string, args []any) string {
	if len(args) == 0 {
		return p.translate(key, nil, strings.ReplaceAll(key, "%%", "%"))
	}
	printed, operands := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		operands[i] = operand{p, arg, &printed[i]}
	}
	english := fmt.Sprintf(wrapToValue.Replace(key), operands...)
	return p.translate(key, printed, english)
}

var wrapToValue = strings.NewReplacer("%%", "%%", "%w", "%v")

func (p Printer) translate(key string, operands []any, english string) string {
	if p.Translate != nil {
		if text, ok := p.Translate(key, operands); ok {
			return text
		}
	}
	return english
}

// An operand notes how it was printed.
type operand struct {
	printer Printer
	arg     any
	printed *any
}

func (o operand) Format(f fmt.State, verb rune) {
	arg := o.arg
	if o.printer.Operand != nil {
		arg = o.printer.Operand(arg)
	}
	if verb == 'v' || verb == 's' {
		if words, ok := o.printer.sprint(arg); ok {
			arg = words
		}
	}
	text := fmt.Sprintf(fmt.FormatString(f, verb), arg)
	if *o.printed = text; f.Flag('-') { // the padding is for English columns
		*o.printed = strings.TrimRight(text, " ")
	}
	fmt.Fprint(f, text)
}
