package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/heaplab/gclab/gclab/lang"
	"github.com/heaplab/gclab/kernel"
)

var (
	installedKernel = lang.T("Installed the kernel %s in %s\n", "已安装内核 %s，位置：%s\n")
	warmingCache    = lang.T("Compiling the library, which is slow only the first time...\n", "正在编译库（只有第一次比较慢）……\n")
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "install",
		Short: "Register the kernels with your own Jupyter",
		Long: `Registers the kernel "gclab", and "gclab-gonb" too if gonb is on PATH, and compiles the library for them.

They go into Jupyter's data folder for this user, or into $JUPYTER_DATA_DIR.
Run it again after upgrading gclab. "gclab lab" does all this by itself.`,
		Args: cobra.NoArgs,
		RunE: installKernels,
	})
}

func installKernels(cmd *cobra.Command, _ []string) error {
	say := func(text lang.Text, args ...any) { fmt.Fprint(cmd.OutOrStdout(), text.In(lang.Current(), args...)) }
	dataDir, err := kernel.DataDir()
	if err != nil {
		return err
	}
	say(warmingCache)
	if err := kernel.Warm(cmd.Context()); err != nil {
		return err
	}
	dir, err := kernel.Install(dataDir)
	if err != nil {
		return err
	}
	say(installedKernel, kernel.Name, dir)
	if dir, err = kernel.InstallGoNB(cmd.Context(), dataDir); dir != "" && err == nil {
		say(installedKernel, kernel.GoNBName, dir)
	}
	return err
}
