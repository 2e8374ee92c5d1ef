// Crescent sees the moves on a physical xiangqi board through an ordinary camera.
//
// Run "crescent help" for its commands. The exit status is 0 for any answer,
// 1 for a failure and 2 for a wrong call.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	cobra.MousetrapHelpText = "" // or cobra would turn away whoever double-clicks
	if mousetrap.StartedByExplorer() {
		os.Exit(runFromDesktop(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// runFromDesktop is run for a double click on Windows, on the program or on a shortcut to it. Without
// arguments it opens the page. The window closes with the program, so after a failure it waits for Enter.
func runFromDesktop(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"serve", "--open", "--lang", desktopLanguage()}
	}
	status := run(ctx, args, stdin, stdout, stderr)
	if status != 0 {
		fmt.Fprintln(stderr, "Press Enter to close. 按回车键关闭。")
		_, _ = bufio.NewReader(stdin).ReadString('\n') // the end of the input will do too
	}
	return status
}

// commands lists the subcommands.
func commands() []*cobra.Command {
	return []*cobra.Command{
		// pictures
		moveCommand(),
		locateCommand(),
		readCommand(),
		calibrateCommand(),

		// games
		serveCommand(),
		recordCommand(),
		convertCommand(),

		// engines
		playCommand(),
		analyzeCommand(),
		engineCommand(),
	}
}

// run carries out one call and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "crescent",
		Short:         "See the moves on a physical xiangqi board through an ordinary camera",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(commands()...)
	registerLang(root, args)
	root.SetFlagErrorFunc(flagError)
	root.SetArgs(args)
	root.SetIn(stdin)
	out := &checkedWriter{w: stdout}
	root.SetOut(out)
	root.SetErr(stderr)

	// Whatever cobra refuses before a command's body starts is a wrong call.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if err := cmd.ValidateFlagGroups(); err != nil {
			return usagef("these flags do not go together: %w", err)
		}
		err := errors.Join(cmd.ValidateRequiredFlags(), refuseOverwrite(cmd, args, stdout))
		started = err == nil
		return err
	}
	err := root.ExecuteContext(ctx)
	if err = cmp.Or(err, out.failure()); err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "crescent:", printable(language(root).Sprint(err)))
	if !started && out.failure() == nil || errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

// version is the module version that the Go tool stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
