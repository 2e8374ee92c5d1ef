package archive

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/parallel"
	"github.com/crescent/crescent/xiangqi/record"
)

// An Entry is what the list shows of a game.
type Entry struct {
	ID ID
	// File is the path of its file from the archive's folder, with slashes, and Number its place there, from 1.
	File     string
	Number   int
	Modified time.Time // the file's

	Tags   record.Tags
	Result record.Result
	// Plies counts the moves, and Doubts those that a person should check.
	Plies, Doubts int
}

func newEntry(id ID, file string, modified time.Time, s record.Summary) Entry {
	return Entry{ID: id, File: file, Modified: modified, Tags: s.Tags, Result: s.Result, Plies: s.Plies, Doubts: s.Doubts}
}

// A listing is the games of a file that is not open.
type listing struct {
	info    os.FileInfo
	entries []Entry
	err     error
}

// List returns all games, file by file in the order of their names. It reads the PGN, XQF and JSON files of the
// folder and of the subfolders that recorders make, and again only those that have changed. It does not hold the moves
// against the rules, so [Archive.Game] may yet find a fault. The faults say which PGN and XQF files cannot be read.
func (a *Archive) List() (entries []Entry, faults []error) {
	open, paths, known := a.listOpen()
	listings := make([]listing, len(paths))
	const nanosecondsPerFile = 50_000 // of one game, measured
	parallel.Bands(parallel.Workers(0, float64(len(paths))*nanosecondsPerFile), len(paths), func(from, to int) {
		for i := from; i < to; i++ {
			listings[i] = a.listFile(paths[i], known[paths[i]])
		}
	})
	known = make(map[string]listing, len(paths))
	for i, l := range listings {
		if known[paths[i]], entries = l, append(entries, l.entries...); l.err != nil && !strings.Contains(strings.ToLower(filepath.Ext(paths[i])), "json") {
			faults = append(faults, msg.Errorf("%s: %w", a.name(paths[i]), l.err))
		}
	}
	a.mu.Lock()
	a.listed = known
	a.mu.Unlock()
	entries = append(entries, open...)
	slices.SortStableFunc(entries, func(e, f Entry) int { return strings.Compare(e.File, f.File) })
	return entries, faults
}

// listOpen returns the games of the outputs and of the files that are not saved, the paths of the other files, and what is known of those.
func (a *Archive) listOpen() (entries []Entry, others []string, known map[string]listing) {
	a.mu.Lock()
	defer a.mu.Unlock()
	counts, modified := map[string]int{}, map[string]time.Time{}
	for _, b := range a.books {
		if b.output == nil && b.err == nil {
			continue
		}
		counts[b.path] += 0
		for _, e := range b.file.Entries() {
			path := absolute(e.Path())
			if counts[path]++; counts[path] == 1 {
				modified[path] = time.Now()
				if info, err := os.Stat(path); err == nil {
					modified[path] = info.ModTime()
				}
			}
			entry := newEntry(b.id(e), a.name(path), modified[path], e.Game().Summary())
			entry.Number = counts[path]
			entries = append(entries, entry)
		}
	}
	return entries, slices.DeleteFunc(a.gameFiles(), func(path string) bool { _, open := counts[path]; return open }), a.listed
}

func (a *Archive) listFile(path string, last listing) listing {
	info, err := os.Stat(path)
	if err != nil {
		return listing{err: err}
	}
	if last.info != nil && last.info.Size() == info.Size() && last.info.ModTime().Equal(info.ModTime()) {
		return last
	}
	f, err := os.Open(path)
	if err != nil {
		return listing{err: err}
	}
	defer func() { _ = f.Close() }()
	summaries, err := record.Summaries(f)
	l, name, prefix := listing{info: info, err: err}, a.name(path), a.prefix(path)
	for i, s := range summaries {
		e := newEntry(ID(prefix+"-"+s.ID), name, info.ModTime(), s)
		e.Number = i + 1
		l.entries = append(l.entries, e)
	}
	return l
}

// recorderFolder matches the folders that outputs make for a board or a second writer. Others are not
// entered, since the archive's folder may well be a user's home.
var recorderFolder = regexp.MustCompile(`^(board|recorder)-\d+$`)

// files returns the paths of the archive's regular files. A link is none, so that nothing outside the folder is reached.
func (a *Archive) files() (paths []string) {
	for dirs := []string{a.dir}; a.dir != "" && len(dirs) > 0; dirs = dirs[1:] {
		files, _ := os.ReadDir(dirs[0]) // a folder that is not there yet has no games
		for _, file := range files {
			switch path := filepath.Join(dirs[0], file.Name()); {
			case file.Type().IsRegular():
				paths = append(paths, path)
			case file.IsDir() && recorderFolder.MatchString(file.Name()):
				dirs = append(dirs, path)
			}
		}
	}
	return paths
}

func (a *Archive) gameFiles() []string {
	return slices.DeleteFunc(a.files(), func(path string) bool { return !isGameFile(path) })
}

func isGameFile(path string) bool {
	return !strings.HasPrefix(filepath.Base(path), ".") && slices.Contains([]string{".pgn", ".xqf", ".json", ".jsonl"}, strings.ToLower(filepath.Ext(path)))
}

// pathOf returns the path of a game file or a folder of them, given its name in the archive.
func (a *Archive) pathOf(name string) (string, error) {
	path := filepath.Join(a.dir, filepath.FromSlash(name))
	info, err := os.Lstat(path)
	if a.dir == "" || !filepath.IsLocal(name) || err == nil && info.Mode()&os.ModeSymlink != 0 || !isGameFile(path) && !record.IsFolder(path) {
		return "", msg.Errorf("%.80q is not the name of a game file in the archive's folder", name)
	}
	return path, nil
}
