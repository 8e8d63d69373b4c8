package build

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// listed is a package as "go list" describes it.
type listed struct {
	ImportPath string
	Name       string                `json:",omitempty"`
	Dir        string                `json:",omitempty"`
	Export     string                `json:",omitempty"`
	Deps       []string              `json:",omitempty"`
	Standard   bool                  `json:",omitempty"`
	Error      *struct{ Err string } `json:",omitempty"`
}

func (b *Builder) list(ctx context.Context, t *Toolchain, env, flags, args []string) ([]listed, error) {
	out, err := b.output(ctx, b.goCommand(t, env, slices.Concat([]string{"list", "-deps", "-buildvcs=false"}, withTag(t, flags), args)...))
	if err != nil {
		return nil, err
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// Package is a third-party package that is on this machine.
type Package struct{ Path, Name, Dir string }

// Locate finds third-party packages and all that they import, without the network.
// It returns apart the import paths of those that a download could supply.
func (b *Builder) Locate(ctx context.Context, t *Toolchain, env, flags, paths []string) (found []Package, missing []string, err error) {
	packages, err := b.list(ctx, t, env, flags, append([]string{"-e", "-json=ImportPath,Name,Dir,Standard,Error", "--"}, paths...))
	for _, p := range packages {
		host, _, _ := strings.Cut(p.ImportPath, "/")
		switch {
		case p.Standard || strings.HasPrefix(p.ImportPath, Module):
		case p.Dir != "":
			found = append(found, Package{p.ImportPath, p.Name, p.Dir})
		case p.Error != nil && strings.Contains(strings.Trim(host, "."), "."):
			missing = append(missing, p.ImportPath)
		}
	}
	return found, missing, err
}

// Get adds the modules of packages to the notebook's go.mod, and writes what it does to progress.
// It uses the network only if Go's module cache does not have them.
func (b *Builder) Get(ctx context.Context, t *Toolchain, env, paths []string, progress io.Writer) error {
	args := append([]string{"get", "--"}, paths...)
	downloads := filepath.ToSlash(filepath.Join(t.settings["GOMODCACHE"], "cache", "download"))
	local := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(downloads, "/")}
	var log bytes.Buffer
	offline := b.goCommand(t, env, args...)
	// What is in the module cache was verified on its way in.
	offline.Env, offline.Stderr = append(offline.Env, "GOPROXY="+local.String(), "GOSUMDB=off", "GONOPROXY=none"), &log
	if _, err := b.output(ctx, offline); err == nil || ctx.Err() != nil {
		_, _ = log.WriteTo(progress)
		return err
	}

	online := b.goCommand(t, env, args...)
	online.Env, online.Stderr = append(online.Env, "GOPROXY="+t.settings["GOPROXY"]), progress
	_, err := b.output(ctx, online)
	return err
}
