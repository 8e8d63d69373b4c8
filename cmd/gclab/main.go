// Command gclab opens the course, runs notebooks, serves as their Jupyter kernel, and assigns and grades exercises.
//
// Each subcommand lives in its own file and adds itself to root.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/heaplab/gclab/gclab/lang"
)

var root = &cobra.Command{
	Use:   "gclab",
	Short: "Learn JVM garbage collection in Go notebooks",
	Long: `gclab teaches JVM garbage collection with a simulated heap that you build, collect and watch.

Start with "gclab lab", which opens the course in JupyterLab.`,
	SilenceUsage:  true,
	SilenceErrors: true,
}

func main() {
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see \"%s --help\")", err, cmd.CommandPath())
	})
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "gclab:", err)
		os.Exit(1)
	}
}

var interrupted = lang.T("interrupted", "已中断")

// untilStopped lets a command clean up after Ctrl-C or a closed terminal, which end its context instead of the process.
func untilStopped(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		cmd.SetContext(ctx)
		err := run(cmd, args)
		if err != nil && ctx.Err() != nil {
			return interrupted.Err()
		}
		return err
	}
}
