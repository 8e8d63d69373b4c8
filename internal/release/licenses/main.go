// Command licenses prints the licences of everything that a released gclab binary contains.
// Run it from the root of the checkout.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

func main() {
	section("The Go standard library", licencesIn(strings.TrimSpace(goCommand(nil, "env", "GOROOT"))))
	for _, line := range modules() {
		module, dir, _ := strings.Cut(line, "\t")
		section(module, licencesIn(dir))
	}
	section("The chart player's bundle", []string{"charts/player/bundle/NOTICE.txt"})
}

// modules lists "path version<tab>folder" for each module that is linked on any system.
func modules() []string {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	var lines []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		listed := goCommand([]string{"GOOS=" + system, "CGO_ENABLED=0"}, "list", "-deps", "-f", format, "./cmd/gclab")
		lines = append(lines, strings.Split(strings.TrimSpace(listed), "\n")...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func licencesIn(dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		log.Fatal(err)
	}
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && licenceFile.MatchString(entry.Name()) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	if len(files) == 0 {
		log.Fatalf("%s has no licence file", dir)
	}
	return files
}

func section(title string, files []string) {
	rule := strings.Repeat("=", 80)
	fmt.Printf("%s\n%s\n%[1]s\n\n", rule, title)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", text)
	}
}

func goCommand(env []string, args ...string) string {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v", cmd, err)
	}
	return string(output)
}
