package engine

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// subjectsBelow lists, for each subject, the other subjects that its files may use.
var subjectsBelow = map[string][]string{
	"core":    nil,
	"bounded": {"core"},
	"atlas":   {"core"},
	"sheets":  {"core"},
	"board":   {"core", "bounded", "atlas", "sheets"},
}

// Each subject must compile with only the subjects below it. Unlike a search for names, this also finds a type that
// needs a method from a higher subject to satisfy an interface.
func TestSubjectsAreLayers(t *testing.T) {
	fset := token.NewFileSet()
	bySubject, imports := parseSubjects(t, fset)
	compiled := compiledPackages(t, fset, imports)
	for subject, below := range subjectsBelow {
		files := slices.Clone(bySubject[subject])
		for _, lower := range below {
			files = append(files, bySubject[lower]...)
		}
		config := types.Config{Importer: compiled}
		if _, err := config.Check("nimpass/engine", fset, files, nil); err != nil {
			t.Errorf("the subject %s may use only itself and %v: %v", subject, below, err)
		}
	}
}

// parseSubjects parses the package's files, without its tests. It returns the files of each subject, and the paths
// that they import.
func parseSubjects(t *testing.T, fset *token.FileSet) (bySubject map[string][]*ast.File, imports []string) {
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	bySubject = make(map[string][]*ast.File)
	for _, name := range names {
		if name == "doc.go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		subject, _, _ := strings.Cut(name, "_")
		if _, known := subjectsBelow[subject]; !known {
			t.Errorf("the name of %s does not start with a subject", name)
		}
		file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		bySubject[subject] = append(bySubject[subject], file)
		for _, spec := range file.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`))
		}
	}
	return bySubject, imports
}

// compiledPackages returns an importer that reads the given packages from Go's build cache. That is far quicker
// than checking their source.
func compiledPackages(t *testing.T, fset *token.FileSet, paths []string) types.Importer {
	args := append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)
	list := exec.CommandContext(t.Context(), "go", args...)
	list.Stderr = t.Output()
	listing, err := list.Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	fileOf := make(map[string]string)
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		fileOf[path] = file
	}
	return importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(fileOf[path]) })
}
