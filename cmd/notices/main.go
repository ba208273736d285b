// Notices prints the licences of all that is built into the longline command: Go's own, and
// those of its libraries and fonts. Run it in the module's folder, with GOOS/GOARCH as
// its argument if the command is for another platform.
package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	list := exec.CommandContext(context.Background(), "go", "list", "-deps", "-tags=nomsgpack", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", "./cmd/longline")
	list.Stderr = os.Stderr
	if len(os.Args) > 1 {
		system, processor, _ := strings.Cut(os.Args[1], "/")
		list.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor)
	}
	modules, err := list.Output()
	if err != nil {
		return err
	}
	fmt.Println("Longline is built with the following software and fonts.")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		if name, dir, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
			// Not every install of Go has its licence file, but the Go project's own modules have the same.
			if strings.HasPrefix(name, "golang.org/x/text ") {
				name = "Go and its standard library, and " + name
			}
			if err := printNotices(name, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

var noticeName = regexp.MustCompile(`(?i)^(licen[sc]e|copying|copyright|notice|patents|ofl)`)

// printNotices looks in a module's folders too, where the code that it took from others keeps its own.
func printNotices(name, dir string) error {
	module, found := os.DirFS(dir), false
	err := fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !noticeName.MatchString(entry.Name()) || strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata/") {
			return err
		}
		text, err := fs.ReadFile(module, path)
		fmt.Printf("\n===== %s: %s\n\n%s", name, path, text)
		found = true
		return err
	})
	if err == nil && !found {
		return fmt.Errorf("%s has no licence file", name)
	}
	return err
}
