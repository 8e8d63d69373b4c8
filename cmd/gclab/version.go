package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/heaplab/gclab/internal/version"
)

func init() {
	root.Version = fmt.Sprintf("%s (%s, %s/%s)", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	root.SetVersionTemplate("gclab {{.Version}}\n")
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print gclab's version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "gclab", root.Version) },
	})
}
