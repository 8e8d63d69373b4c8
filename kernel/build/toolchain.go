package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/heaplab/gclab/gclab/lang"
)

var (
	noGo = lang.T("the go command is not on PATH; install Go %s or newer from https://go.dev/dl, then run \"gclab install\"",
		"PATH 中没有 go 命令；请从 https://go.dev/dl 安装 Go %s 或更新的版本，然后运行 \"gclab install\"")
	brokenGo = lang.T("the go command does not work: %v", "go 命令无法正常工作：%v")
	oldGo    = lang.T("gclab needs Go %s or newer, but found %s; get it from https://go.dev/dl",
		"gclab 需要 Go %s 或更新的版本，但找到的是 %s；请到 https://go.dev/dl 下载")
)

// targetSettings are the parts of "go env" that change what the compiler writes.
var targetSettings = []string{
	"GOROOT", "GOOS", "GOARCH", "GOEXPERIMENT", "GOFIPS140", "GOFLAGS", "CGO_ENABLED", "GOCACHE",
	"GO386", "GOAMD64", "GOARM", "GOARM64", "GOPPC64", "GORISCV64", "GOWASM",
}

// Toolchain is a Go installation, as one environment sets it up.
type Toolchain struct {
	Root, Version string

	settings map[string]string // from "go env"
	env      string            // the variables that it was found with
	stamp    string            // changes when Go is upgraded in place
	id       string            // of all that affects a build, the library included
	packages archives
}

// Toolchain finds Go. It asks the go command again only if Go or its settings have changed.
func (b *Builder) Toolchain(ctx context.Context, env []string) (*Toolchain, error) {
	goEnv := strings.Join(slices.DeleteFunc(slices.Clone(env), func(v string) bool {
		return !strings.HasPrefix(v, "GO") && !strings.HasPrefix(v, "CGO") || strings.HasPrefix(v, "GONB_")
	}), "\n")
	if t := b.toolchain; t != nil && t.env == goEnv && t.stamp == t.currentStamp() {
		return t, nil
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, noGo.Err(GoVersion())
	}
	if _, err := Library(); err != nil {
		return nil, err
	}
	// It runs in the library's module, where an older go command switches to a toolchain that is new enough.
	cmd := exec.Command("go", slices.Concat([]string{"env", "-json", "GOVERSION", "GOTOOLDIR", "GOMODCACHE", "GOPROXY"}, targetSettings)...)
	cmd.Dir, cmd.Env = b.library, append(slices.Clone(env), "GOWORK=off")
	t := &Toolchain{env: goEnv, packages: archives{}}
	out, err := b.output(ctx, cmd)
	if err == nil {
		err = json.Unmarshal(out, &t.settings)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, brokenGo.Err(err)
	}
	t.Root, t.Version, t.stamp = t.settings["GOROOT"], t.settings["GOVERSION"], t.currentStamp()
	if release := strings.Fields(t.Version + " ?")[0]; version.IsValid(release) && version.Compare(release, "go"+GoVersion()) < 0 {
		return nil, oldGo.Err(GoVersion(), t.Version)
	}
	parts := []string{b.library, t.stamp}
	for _, name := range append([]string{"GOVERSION"}, targetSettings...) {
		parts = append(parts, t.settings[name])
	}
	t.id, b.toolchain = digest(parts...), t
	return t, nil
}

func (t *Toolchain) tool(name string) string {
	return filepath.Join(t.settings["GOTOOLDIR"], Executable(name))
}

func (t *Toolchain) currentStamp() string {
	info, err := os.Stat(t.tool("compile"))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// Executable is the file name of a program on this system.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// ToolError is what the compiler, the linker or the go command said when it failed.
type ToolError struct{ Output string }

func (e *ToolError) Error() string { return strings.TrimSpace(e.Output) }

// goCommand prepares the go command to run in the notebook's module, with no network.
func (b *Builder) goCommand(t *Toolchain, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(t.Root, "bin", Executable("go")), args...)
	// Its temporary files go where they are removed even if it is killed.
	cmd.Dir, cmd.Env = b.dir, append(slices.Clone(env), "GOROOT="+t.Root, "GOTOOLCHAIN=local", "GOPROXY=off", "GOTMPDIR="+b.scratch)
	if !exists(filepath.Join(b.dir, "go.work")) {
		cmd.Env = append(cmd.Env, "GOWORK=off")
	}
	return cmd
}

// output runs a tool and returns its standard output.
func (b *Builder) output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	err := b.run(ctx, cmd)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && stdout.Len()+stderr.Len() > 0 {
		return nil, &ToolError{stdout.String() + stderr.String()}
	}
	return stdout.Bytes(), err
}
