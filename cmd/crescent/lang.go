package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/chinese"
)

// A langFlag is the value of --lang, which every command takes.
type langFlag struct{ chinese bool }

func registerLang(root *cobra.Command) {
	root.PersistentFlags().Var(new(langFlag), "lang", "the language of events, errors and PGN comments")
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
		return fmt.Errorf("unknown language %q: want en or zh", text)
	}
	l.chinese = language == "zh"
	return nil
}

// translator returns the function that puts an English message into the language of --lang.
func translator(cmd *cobra.Command) func(string) string {
	if f := cmd.Flag("lang"); f != nil && f.Value.String() == "zh" {
		return chinese.Translate
	}
	return func(message string) string { return message }
}

// localize puts a command's notes and warnings into the language of --lang, and so
// its output, where that is a report for people. Events are translated by their printer.
func localize(cmd *cobra.Command) {
	if !cmd.Flags().Changed("lang") {
		return
	}
	translate := translator(cmd)
	cmd.SetErr(translatingWriter{cmd.ErrOrStderr(), translate})
	asJSON, _ := cmd.Flags().GetBool("json") // false for a command without the flag
	if !asJSON && slices.Contains([]string{"move", "read", "analyze"}, cmd.Name()) {
		cmd.SetOut(translatingWriter{cmd.OutOrStdout(), translate})
	}
}

// A translatingWriter translates each write, which should hold whole lines.
type translatingWriter struct {
	w         io.Writer
	translate func(string) string
}

func (t translatingWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(t.w, t.translate(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
