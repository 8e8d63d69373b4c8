// Command gclab opens the course, runs notebooks, serves as their Jupyter kernel, and assigns and grades exercises.
//
// Each subcommand lives in its own file and adds itself to root.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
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
