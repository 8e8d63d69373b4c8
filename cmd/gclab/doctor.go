package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/kernel"
)

var (
	verdictLabels = map[kernel.Verdict]lang.Text{
		kernel.Fine: lang.T("ok     ", "正常   "), kernel.Absent: lang.T("note   ", "提示   "), kernel.Broken: lang.T("BROKEN ", "故障   "),
	}
	brokenSetUp = lang.T("this set-up is broken; see above for what to do", "当前环境有故障，处理办法见上文")
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "doctor",
		Short: "Check this machine's set-up, and explain what is broken",
		Long: `Checks Go and the cache, starts each registered kernel as Jupyter would, and runs a lesson cell in it.
It repairs nothing. It exits with 1 if something is broken; a note is about something optional.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			kernel.Diagnose(cmd.Context(), func(f kernel.Finding) {
				text := strings.ReplaceAll(f.Text.In(lang.Current()), "\n", "\n       ")
				fmt.Fprintln(cmd.OutOrStdout(), verdictLabels[f.Verdict].In(lang.Current())+text)
				if f.Verdict == kernel.Broken {
					err = brokenSetUp.Err()
				}
			})
			return err
		},
	})
}
