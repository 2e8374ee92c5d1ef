package main

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crescent/crescent/internal/msg"
)

// A usageError is a wrong call that only a command's body can notice.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error {
	return usageError{msg.Errorf(format, args...)}
}

// withUsage words the complaint of one of cobra's checks of arguments as a message of ours.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return usagef("want %q, but got %d argument(s)", cmd.UseLine(), len(args))
		}
		return nil
	}
}

// flagError does the same for what is wrong with a flag.
func flagError(_ *cobra.Command, err error) error {
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return usagef("unknown flag: %s", dashed(e.GetSpecifiedName(), e.GetSpecifiedShortnames()))
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usagef("flag needs an argument: %s", dashed(e.GetSpecifiedName(), e.GetSpecifiedShortnames()))
	}
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usagef("invalid argument %q for %q flag: %w", e.GetValue(), "--"+e.GetFlag().Name, e.Unwrap())
	}
	return err
}

func dashed(name, shorthands string) string {
	if shorthands != "" {
		return "-" + name
	}
	return "--" + name
}
