package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// trimEvery is how many programs a builder adds to the cache between trims.
const trimEvery = 8

// buildDirectly does what "go build" would, less the time that it takes to find out that nothing else has changed.
func (b *Builder) buildDirectly(ctx context.Context, t *Toolchain, r Request) (string, error) {
	programs, err := CacheDir("programs")
	if err != nil {
		return "", err
	}
	parts := []string{t.id, fmt.Sprint(r.CheckOnly)}
	for _, name := range b.written {
		parts = append(parts, name, r.Files[name])
	}
	program := filepath.Join(programs, Executable(digest(parts...)))
	if reuse(program) {
		return program, nil
	}

	importcfg, err := b.importConfig(ctx, t, r, filepath.Join(programs, t.id+".json"))
	if err != nil {
		return "", err
	}
	importcfgFile, archive := filepath.Join(b.scratch, "importcfg"), filepath.Join(b.scratch, "cell.a")
	defer os.Remove(importcfgFile)
	defer os.Remove(archive)
	if err := os.WriteFile(importcfgFile, []byte(importcfg), 0o644); err != nil {
		return "", err
	}
	compile := []string{
		"-p=main", "-complete", "-pack", "-dwarf=false", "-lang=" + version.Lang("go"+GoVersion()),
		"-trimpath=" + b.dir, "-importcfg=" + importcfgFile, "-o=" + archive,
	}
	link := []string{"-s", "-w", "-importcfg=" + importcfgFile}
	switch t.settings["GOOS"] { // as the go command does
	case "darwin":
		compile, link = append(compile, "-shared"), append(link, "-buildmode=pie")
	case "windows":
		link = append(link, "-buildmode=pie")
	}
	if err := b.runTool(ctx, t, r.Env, "compile", append(compile, b.written...)); err != nil {
		return "", err
	}
	err = Publish(program, func(partial string) error {
		if r.CheckOnly {
			return os.WriteFile(partial, nil, 0o644)
		}
		return b.runTool(ctx, t, r.Env, "link", append(link, "-o="+partial, archive))
	})
	if b.untrimmed%trimEvery == 0 {
		go trimPrograms(programs)
	}
	b.untrimmed++
	return program, err
}

func (b *Builder) runTool(ctx context.Context, t *Toolchain, env []string, name string, args []string) error {
	cmd := exec.Command(t.tool(name), args...)
	// Collecting garbage is time lost in a process this brief, unless it grows large.
	cmd.Dir, cmd.Env = b.dir, append(slices.Clone(env), "GOGC=off", "GOMEMLIMIT=400MiB", "TMPDIR="+b.scratch)
	for _, setting := range targetSettings {
		cmd.Env = append(cmd.Env, setting+"="+t.settings[setting])
	}
	_, err := b.output(ctx, cmd)
	return err
}

// archives are compiled packages in Go's build cache, by import path.
type archives map[string]listed

// importConfig tells the compiler and the linker where every package is. Asking the go
// command takes longer than a whole build, so the answer is kept in a file for all kernels.
func (b *Builder) importConfig(ctx context.Context, t *Toolchain, r Request, file string) (string, error) {
	roots := append([]string{"runtime"}, r.Imports...)
	if config, ok := t.packages.config(roots); ok {
		return config, nil
	}
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &t.packages) == nil && reuse(file) {
		if config, ok := t.packages.config(roots); ok {
			return config, nil
		}
	}

	// Debugging data only slows the linker. The standard library keeps its own, so that it is not compiled twice.
	cmd := b.listCommand(t, r.Env, []string{"-gcflags=" + Module + "/...=-dwarf=false", "-export", "-json=ImportPath,Export,Deps"}, roots)
	cmd.Dir, cmd.Env = b.library, append(cmd.Env, "GOWORK=off") // the answer is shared, so this notebook's go.mod must have no say
	packages, err := b.list(ctx, cmd)
	if err != nil {
		return "", err
	}
	for _, p := range packages {
		t.packages[p.ImportPath] = p
	}
	config, ok := t.packages.config(roots)
	if !ok {
		return "", errors.New("the Go build cache was cleared during the build; run the cell again")
	}
	return config, Publish(file, func(partial string) error {
		data, err := json.Marshal(t.packages)
		return errors.Join(err, os.WriteFile(partial, data, 0o644))
	})
}

// config fails if a package is unknown, or gone after "go clean -cache".
func (a archives) config(roots []string) (string, bool) {
	needed := map[string]bool{}
	for _, root := range roots {
		needed[root] = true
		for _, dependency := range a[root].Deps {
			needed[dependency] = true
		}
	}
	delete(needed, "unsafe") // it is part of the compiler
	var config strings.Builder
	for path := range needed {
		if !exists(a[path].Export) {
			return "", false
		}
		fmt.Fprintf(&config, "packagefile %s=%s\n", path, a[path].Export)
	}
	return config.String(), true
}
