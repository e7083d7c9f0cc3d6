package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// noticeFile matches the path of a licence or a notice, which may lie in a folder of them.
var noticeFile = regexp.MustCompile(`(?i)(^|/)([\w.-]*licen[cs]e[\w.-]*|copying[\w.-]*|notice[\w.-]*|patents|licen[cs]es/[^/]+)$`)

// notices gathers the licences of all that is linked into the platform's program:
// Go itself, and each module, from its top down to each package that is used.
func (p platform) notices() (string, error) {
	packages, err := p.goTool("list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{"\t"}}{{$.Dir}}{{end}}{{end}}`, ".")
	if err != nil {
		return "", err
	}
	goRoot, err := p.goTool("env", "GOROOT")
	if err != nil {
		return "", err
	}
	goRoot = strings.TrimSpace(goRoot)
	files := make(map[string][]string) // by module
	for line := range strings.Lines(packages + "Go and its standard library\t" + goRoot + "\t" + goRoot) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		module, top := fields[0], fields[1]
		for dir := fields[2]; len(dir) >= len(top); dir = filepath.Dir(dir) {
			files[module] = append(files[module], noticesIn(dir)...)
		}
	}

	text := "nimpass is built from the libraries below. These are their notices, and say nothing of nimpass itself.\n"
	for _, module := range slices.Sorted(maps.Keys(files)) {
		if files[module] == nil {
			return "", fmt.Errorf("%s has no licence file", module)
		}
		for _, path := range slices.Compact(slices.Sorted(slices.Values(files[module]))) {
			notice, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			text += fmt.Sprintf("\n======== %s: %s\n\n%s\n", module, filepath.Base(path), strings.TrimSpace(string(notice)))
		}
	}
	return text, nil
}

func noticesIn(dir string) (paths []string) {
	for _, pattern := range []string{"*", "[Ll][Ii][Cc]*/*"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
		for _, name := range names {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && noticeFile.MatchString(name) && filepath.Ext(name) != ".go" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
