//go:build unix

// Command benchmark times the gclab kernel and GoNB over Jupyter's protocol, taking
// turns, and prints a Markdown table of medians. Without gonb on PATH, it times one kernel.
//
//	go run ./kernel/benchmark
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/heaplab/gclab/kernel"
	"github.com/heaplab/gclab/kernel/build"
	"github.com/heaplab/gclab/kernel/client"
	"github.com/heaplab/gclab/kernel/wire"
)

var (
	rounds = flag.Int("rounds", 15, "measurements of each row")
	only   = flag.String("only", "", "measure only the rows whose name contains this")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

// subject is one of the two kernels.
type subject struct {
	spec wire.Spec
	*client.Kernel
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "gclab-benchmark-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	specs, err := install(ctx, dir)
	if err != nil {
		return err
	}
	var subjects []subject
	for _, spec := range specs {
		s, err := start(ctx, spec)
		if err != nil {
			return err
		}
		defer s.Close()
		subjects = append(subjects, s)
		if err := rest(ctx, s); err != nil { // lets gopls finish starting
			return err
		}
	}

	fmt.Println("| Work | gclab | GoNB | Ratio | Target |\n| --- | ---: | ---: | ---: | --- |")
	for _, r := range rows {
		if !strings.Contains(r.name, *only) {
			continue
		}
		medians, err := r.compare(ctx, subjects)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		other, ratio := "", ""
		if len(medians) > 1 {
			other, ratio = fmt.Sprintf("%.1f %s", medians[1], r.unit), fmt.Sprintf("%.1fx", medians[1]/medians[0])
		}
		fmt.Printf("| %s | %.1f %s | %s | %s | %s |\n", r.name, medians[0], r.unit, other, ratio, r.target)
	}
	if strings.Contains(lateCell, *only) {
		return compareLateCell(ctx, subjects[0])
	}
	return nil
}

const lateCell = "Edited lesson cell after 200 cells of declarations"

// compareLateCell sets a gclab kernel that has run a long notebook against a new one.
func compareLateCell(ctx context.Context, old subject) error {
	if err := declareMany(ctx, old); err != nil {
		return err
	}
	fresh, err := start(ctx, old.spec)
	if err != nil {
		return err
	}
	defer fresh.Close()
	medians, err := row{measure: cell(lessonCell)}.compare(ctx, []subject{old, fresh})
	if err == nil {
		fmt.Printf("\n%s: %.1f ms, against %.1f ms in a new gclab kernel (%.2fx).\n", lateCell, medians[0], medians[1], medians[0]/medians[1])
	}
	return err
}

// install builds this checkout, and installs it as a user would.
func install(ctx context.Context, dir string) (specs []wire.Spec, err error) {
	gclab := filepath.Join(dir, "gclab")
	for _, argv := range [][]string{{"go", "build", "-o", gclab, build.Module + "/cmd/gclab"}, {gclab, "install"}} {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Env = append(os.Environ(), "JUPYTER_DATA_DIR="+dir)
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w: %s", err, out)
		}
	}
	for _, name := range []string{kernel.Name, kernel.GoNBName} {
		if spec, err := wire.ReadSpec(filepath.Join(dir, "kernels", name)); err == nil {
			specs = append(specs, spec)
		} else {
			fmt.Fprintln(os.Stderr, "benchmark: there is no kernel", name)
		}
	}
	return specs, nil
}

// start gives a kernel its best conditions: it never looks at the network.
func start(ctx context.Context, spec wire.Spec) (subject, error) {
	k, err := client.Start(ctx, spec, append(os.Environ(), "GOPROXY=off"), "tcp")
	if err != nil {
		return subject{}, err
	}
	if _, err = k.Execute(ctx, "%noautoget"); err != nil {
		k.Close()
	}
	return subject{spec, k}, err
}

// compare gives each kernel's median. A first round, which warms caches, is not counted.
func (r row) compare(ctx context.Context, subjects []subject) (medians []float64, err error) {
	samples := make([][]float64, len(subjects))
	for _, s := range subjects {
		if r.prepare != nil {
			if err := r.prepare(ctx, s); err != nil {
				return nil, err
			}
		}
	}
	for range 1 + max(*rounds, 1) {
		for i, s := range subjects {
			sample, err := r.measure(ctx, s)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.spec.DisplayName, err)
			}
			samples[i] = append(samples[i], sample)
		}
	}
	for _, all := range samples {
		counted := slices.Sorted(slices.Values(all[1:]))
		medians = append(medians, counted[len(counted)/2])
	}
	return medians, nil
}
