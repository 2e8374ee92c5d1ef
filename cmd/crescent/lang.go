package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crescent/crescent/internal/chinese"
	"github.com/crescent/crescent/internal/msg"
)

// A langFlag is the value of --lang, which every command takes.
type langFlag struct{ chinese bool }

// registerLang also reads the flag ahead of the others, so that it holds for an error in one of those.
func registerLang(root *cobra.Command, args []string) {
	root.PersistentFlags().Var(new(langFlag), "lang", "the language of events, errors and PGN comments")
	early := pflag.NewFlagSet("", pflag.ContinueOnError)
	early.ParseErrorsAllowlist.UnknownFlags = true
	early.SetOutput(io.Discard)
	early.AddFlagSet(root.PersistentFlags())
	_ = early.Parse(args) // cobra meets the same error
}

func (l *langFlag) Type() string { return "en|zh" }

func (l *langFlag) String() string {
	if l.chinese {
		return "zh"
	}
	return "en"
}

func (l *langFlag) Set(text string) error {
	// A locale, such as zh-CN or zh_CN.UTF-8, counts as its language.
	language, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "_", "-"), "-")
	if language != "en" && language != "zh" {
		return msg.Errorf("unknown language %q: want en or zh", text)
	}
	l.chinese = language == "zh"
	return nil
}

func speaksChinese(cmd *cobra.Command) bool {
	f := cmd.Flag("lang")
	return f != nil && f.Value.String() == "zh"
}

// language returns the printer for the language of --lang.
func language(cmd *cobra.Command) msg.Printer {
	if speaksChinese(cmd) {
		return chinese.Printer()
	}
	return msg.Printer{}
}

// report prints a message on standard error.
func report(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("crescent:", printable(language(cmd).Sprintf(format, args...)))
}

func warn(cmd *cobra.Command, err error) { report(cmd, "warning: %v", err) }

func note(cmd *cobra.Command, format string, args ...any) {
	report(cmd, "note: %v", msg.Textf(format, args...))
}

// commentTranslator returns the function that puts the comments of a record into the language of --lang. For English it is nil.
func commentTranslator(cmd *cobra.Command) func(string) string {
	if speaksChinese(cmd) {
		return chinese.TranslateComment
	}
	return nil
}
